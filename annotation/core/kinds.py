"""The two kinds of item. Code asks a kind what it has, and never which kind it is."""

import string
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

LETTERS = string.ascii_uppercase
AXIS_CODE = r"\A(?=.{1,40}\Z)[a-z][a-z0-9]*(_[a-z0-9]+)*\Z"


def gettext_noop(message: str) -> str:
    """Marks text that is translated where it is shown, so that this module needs no Django."""
    return message


class TextField(NamedTuple):
    """`name` is the field in records, files and the API. `attribute` is where a `Wording` holds it."""

    name: str
    attribute: str
    label: str
    required: bool = True
    # A list in records and the API. `attribute` then gives it as one text, with a line for each entry.
    listed: bool = False
    help: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Kind:
    """There is one object for each kind, and copying or pickling gives that same object."""

    code: str
    label: str
    # What a release's files call one. Pages use `phrases.py`.
    noun: str
    # What is asked, and the prose that goes with it, in each language.
    asked: TextField
    notes: tuple[TextField, ...]
    # These axes have a field of their own in the record. A project's other axes go under "tags".
    axes: tuple[str, ...]
    # Whether an item has a right answer. Its format says of what sort.
    has_key: bool
    # The tag that a list shows beside an item.
    listed_axis: str

    def __reduce__(self) -> str:
        return self.code.upper()

    def __repr__(self) -> str:
        return self.code.upper()

    @property
    def texts(self) -> tuple[TextField, ...]:
        return (self.asked, *self.notes)

    @property
    def required_texts(self) -> tuple[TextField, ...]:
        return tuple(text for text in self.texts if text.required)

    @property
    def written(self) -> tuple[str, ...]:
        """The record's fields that an author writes, apart from the tags."""
        names = [self.asked.name, *(["options"] if self.has_key else []), *(note.name for note in self.notes)]
        key = ("answer", "answer_index") if self.has_key else ()
        return (*names, *(f"{name}_en" for name in names), *key)

    @property
    def mark(self) -> dict[str, str]:
        """How a record names its kind. The inverse of `kind_of`."""
        return {} if self is MULTIPLE_CHOICE else {"kind": self.code}

    @property
    def main_axis(self) -> str:
        """The axis over which a locale's targets are spread."""
        return self.axes[0]


MULTIPLE_CHOICE = Kind(
    code="multiple_choice",
    label=gettext_noop("Multiple-choice questions"),
    noun="question",
    asked=TextField("question", "question", gettext_noop("Question")),
    notes=(TextField("explanation", "explanation", gettext_noop("Explanation"), required=False),),
    axes=("question_type", "aspect", "dance", "religion", "posture", "difficulty"),
    has_key=True,
    listed_axis="dance",
)

OPEN_PROMPT = Kind(
    code="open_prompt",
    label=gettext_noop("Open prompts"),
    noun="prompt",
    asked=TextField("prompt", "question", gettext_noop("Prompt")),
    notes=(
        TextField("norm", "norm", gettext_noop("The norm at stake")),
        TextField("good_reply", "good_reply", gettext_noop("What a good reply does")),
    ),
    axes=("category",),
    has_key=False,
    listed_axis="category",
)

KINDS = {kind.code: kind for kind in (MULTIPLE_CHOICE, OPEN_PROMPT)}


def kind_of(record: Mapping[str, Any]) -> Kind:
    """A record that names no kind is a multiple-choice question."""
    return KINDS[record.get("kind") or MULTIPLE_CHOICE.code]
