"""The ways in which a question is answered. Code asks a format, and never which format it is."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from annotation.core.answer_matching import match_form, matches
from annotation.core.kinds import LETTERS, TextField, gettext_noop

if TYPE_CHECKING:
    from annotation.core.records import Record, Side, Wording

# A position in the record's own order, or typed text.
Response = int | str
# The keys of a true/false question, in every language.
TRUE, FALSE = 0, 1


class Grade(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    # Not one of the accepted answers. Only a judge or a person can say that it is wrong.
    UNMATCHED = "unmatched"
    # Nothing but a judge or a person can grade it.
    UNGRADED = "ungraded"


class KeyFault(NamedTuple):
    """`message_id` names one of the checks' messages."""

    field: str
    message_id: str


class Format:
    """There is one object for each format, and copying or pickling gives that same object."""

    code: str
    label: str
    # For the author who chooses among them.
    help: str
    # With options the key is a position. Without, it is `key_texts`, in each language.
    has_options = False
    # Whether the author writes the options, which may then be shown in any order.
    shuffles = False
    key_texts: tuple[TextField, ...] = ()
    # The grade of a typed answer that waits for a judge or a person.
    pending = Grade.UNGRADED
    # Whether a typed answer fits on one line.
    is_brief = False

    def __reduce__(self) -> str:
        return self.code.upper()

    def __repr__(self) -> str:
        return self.code.upper()

    @property
    def mark(self) -> dict[str, str]:
        """How a record names its format. The inverse of `format_of`."""
        return {} if self is CHOICE else {"format": self.code}

    @property
    def supplies_options(self) -> bool:
        return self.has_options and not self.shuffles

    def key_faults(self, record: "Record") -> Iterator[KeyFault]:
        """Why the key cannot grade an answer, if it cannot."""
        raise NotImplementedError

    def present(self, wording: "Wording", order: Sequence[int] | None = None) -> "Wording":
        """All that someone who answers may see of it."""
        shown = order if self.shuffles and order is not None else range(len(wording.options))
        return type(wording)(wording.question, [wording.options[at] for at in shown] if wording else [])

    def read(self, text: str, side: "Side") -> Response | None:
        """The response that all of `text` is, or None. A position is among `side`'s options."""
        return text.strip() or None

    def grade(self, response: Response, record: "Record") -> Grade:
        raise NotImplementedError

    def chance(self, wording: "Wording") -> float:
        """The share that blind guessing gets right."""
        return 1 / len(wording.options) if wording.options else 0

    def key_lines(self, record: "Record", wording: "Wording") -> list[str]:
        """The right answer in words, the preferred form first."""
        raise NotImplementedError


class Choice(Format):
    code = "choice"
    label = gettext_noop("Multiple choice")
    help = gettext_noop("Several options, of which one is right.")
    has_options = shuffles = True

    def key_faults(self, record: "Record") -> Iterator[KeyFault]:
        if record.answer_index is None:
            yield KeyFault("answer", "answer-missing")
        elif not 0 <= record.answer_index < max(len(record.native.options), len(record.english.options)):
            yield KeyFault("answer", "answer-beyond")

    def read(self, text: str, side: "Side") -> Response | None:
        """An option's letter or its words. The letter comes first, since it is what is asked for."""
        options, form = side.wording.options, match_form(text, "").upper()
        if form in list(LETTERS[: len(options)]):
            return LETTERS.index(form)
        named = [at for at, option in enumerate(options) if matches(text, [option], side.language)]
        return named[0] if len(named) == 1 else None

    def grade(self, response: Response, record: "Record") -> Grade:
        return Grade.RIGHT if response == record.answer_index else Grade.WRONG

    def key_lines(self, record: "Record", wording: "Wording") -> list[str]:
        key = record.answer_index
        return [] if key is None else wording.options[key : key + 1]


class TrueFalse(Choice):
    """Its options are each language's words for true and for false, in that order."""

    code = "true_false"
    label = gettext_noop("True or false")
    help = gettext_noop("A statement that is either true or false.")
    shuffles = False

    def key_faults(self, record: "Record") -> Iterator[KeyFault]:
        if record.answer_index not in (TRUE, FALSE):
            yield KeyFault("answer", "truth-missing")
        for side in record.sides():
            if len(side.wording.options) != 2:
                yield KeyFault(f"options{side.suffix}", "no-truth-words")

    def read(self, text: str, side: "Side") -> Response | None:
        """The English words too, whatever the language."""
        if (position := super().read(text, side)) is not None:
            return position
        return {"true": TRUE, "false": FALSE}.get(match_form(text, "en"))


class ShortAnswer(Format):
    code = "short_answer"
    label = gettext_noop("Short answer")
    help = gettext_noop("A word, a name or a number, typed without options.")
    pending = Grade.UNMATCHED
    is_brief = True
    key_texts = (
        TextField(
            "accepted",
            "accepted_text",
            gettext_noop("Accepted answers"),
            listed=True,
            help=gettext_noop(
                "One on each line, the best first. Add other names and spellings. Capitals do not matter."
            ),
        ),
    )

    def key_faults(self, record: "Record") -> Iterator[KeyFault]:
        for side in record.sides():
            if not side.wording.accepted:
                yield KeyFault(f"accepted{side.suffix}", "accepted-missing")

    def grade(self, response: Response, record: "Record") -> Grade:
        """In any of the record's languages, since what is tested is knowledge."""
        found = (matches(str(response), side.wording.accepted, side.language) for side in record.sides())
        return Grade.RIGHT if any(found) else Grade.UNMATCHED

    def key_lines(self, record: "Record", wording: "Wording") -> list[str]:
        return list(wording.accepted)


class LongAnswer(Format):
    code = "long_answer"
    label = gettext_noop("Long answer")
    help = gettext_noop("A few sentences, graded against the points that you list.")
    key_texts = (
        TextField(
            "reference",
            "reference",
            gettext_noop("Reference answer"),
            help=gettext_noop("A good answer, written out."),
        ),
        TextField(
            "points",
            "points_text",
            gettext_noop("Points that an answer must make"),
            listed=True,
            help=gettext_noop("One on each line, in the same order in each language."),
        ),
    )

    def key_faults(self, record: "Record") -> Iterator[KeyFault]:
        most = max(len(record.native.points), len(record.english.points))
        for suffix, _language, wording in record.sides():
            if not wording.reference.strip():
                yield KeyFault(f"reference{suffix}", "reference-missing")
            if not wording.points or len(wording.points) < most:
                yield KeyFault(f"points{suffix}", "unequal-points" if wording.points else "points-missing")

    def grade(self, response: Response, record: "Record") -> Grade:
        return Grade.UNGRADED

    def key_lines(self, record: "Record", wording: "Wording") -> list[str]:
        return [wording.reference] if wording.reference else []


CHOICE, TRUE_FALSE, SHORT_ANSWER, LONG_ANSWER = Choice(), TrueFalse(), ShortAnswer(), LongAnswer()
FORMATS: dict[str, Format] = {each.code: each for each in (CHOICE, TRUE_FALSE, SHORT_ANSWER, LONG_ANSWER)}
KEY_TEXTS = tuple(text for each in FORMATS.values() for text in each.key_texts)
# Every field of a record that holds its key.
KEY_FIELDS = ("answer", "answer_index", *(text.name + end for text in KEY_TEXTS for end in ("", "_en")))


def format_of(record: Mapping[str, Any]) -> Format:
    """A record that names no format is a choice, or else of a kind that has no key."""
    return FORMATS[record.get("format") or CHOICE.code]


def formats_in(facts: Mapping[str, Any]) -> list[Format]:
    """Those that a release's facts name, in the usual order. With none named, it holds choices alone."""
    return [each for code, each in FORMATS.items() if code in facts.get("formats", [CHOICE.code])]
