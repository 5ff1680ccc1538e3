"""Finding the released question that each line answers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.core.language_tags import normal_tag
from annotation.core.records import LETTERS, is_english, nfc
from annotation.files import Refusal
from annotation.files.errors import excerpt
from evaluation.external.lines import Line
from evaluation.protocol import NATIVE, Outcome, Question
from evaluation.runs.scope import Pinned, Scope, pinned
from exports.models import Release

MAX_MODELS = 200
MAX_NAME = 280
_OPTION = re.compile(r"^\(?([A-Z])[.):] +(.*)$", re.MULTILINE)


class Asked(NamedTuple):
    """One item in one language. `second` is true of the English beside an item's own wording."""

    item: Pinned
    question: Question
    split: str
    second: bool

    @property
    def key(self) -> tuple[int, str]:
        return self.item.pk, self.question.language


@dataclass
class Sheet:
    """One model's answers, by `Asked.key`. Of several answers to a question, the first stands."""

    model: str
    lines: dict[tuple[int, str], Line] = field(default_factory=dict)
    repeats: int = 0
    conflicts: int = 0

    def add(self, asked: Asked, line: Line) -> None:
        first = self.lines.setdefault(asked.key, line)
        if first.failure is Outcome.MISSING:
            self.lines[asked.key] = line
        elif first is not line:
            self.repeats += 1
            self.conflicts += (first.choice or first.reply) != (line.choice or line.reply)


@dataclass
class Matched:
    questions: list[Asked]
    sheets: list[Sheet] = field(default_factory=list)
    unmatched: int = 0
    # Why lines have no question, each cause with its first place.
    causes: dict[str, str] = field(default_factory=dict)
    controls: int = 0
    other_releases: set[str] = field(default_factory=set)


def released_questions(release: Release) -> list[Asked]:
    splits, scope = dict(release.held().values_list("pk", "split")), Scope(release=release)
    return [
        Asked(item, question, splits[item.pk], second=number > 0)
        for item in pinned(release)
        for number, question in enumerate(scope.questions([item]))
    ]


class Finder:
    """A family of translations answers to its original's ids, and the language picks the member."""

    def __init__(self, questions: Sequence[Asked]) -> None:
        self.by_id: dict[str, list[Asked]] = defaultdict(list)
        self.by_external_id: dict[str, list[Asked]] = defaultdict(list)
        originals = {each.item.record.id: each.item.record for each in questions}
        for each in sorted(questions, key=lambda each: bool(each.item.record.original_id)):
            record = each.item.record
            family = (record, originals.get(record.original_id, record))
            for name in {record.id, record.original_id} - {""}:
                self.by_id[name].append(each)
            for name in {member.external_id for member in family} - {""}:
                self.by_external_id[name].append(each)

    def find(self, line: Line) -> Asked | str:
        """The question, or why there is none."""
        name = line.id or line.external_id
        found = self.by_id.get(line.id) or self.by_external_id.get(line.external_id or line.id)
        if not found:
            return _("No item of this release has the id “%(id)s”.") % {"id": excerpt(name)}
        if not (found := _in_language(found, line.language)):
            cause = _("The item “%(id)s” has no wording in “%(language)s”.")
            return cause % {"id": excerpt(name), "language": excerpt(line.language)}
        if line.prompt and len(found) > 1:
            found = [each for each in found if _shows(line, each.question)] or found
        first = found[0].item.record
        if any(
            other is not first and other.original_id == first.original_id and first.id != line.id
            for other in (each.item.record for each in found)
        ):
            return _("Several items have the id “%(id)s”. Give the item's own “id”.") % {"id": excerpt(name)}
        return found[0]


def _in_language(found: list[Asked], language: str) -> list[Asked]:
    if not language or language.lower() == NATIVE:
        return found
    tag = normal_tag(language) or language
    exact = [each for each in found if each.question.language == tag]
    return exact or [each for each in found if is_english(tag) and is_english(each.question.language)]


def _fold(text: str) -> str:
    return " ".join(nfc(text).split())


def _listed(prompt: str) -> list[str]:
    """The last lettered list in a prompt, since examples come first."""
    options: list[str] = []
    for letter, text in _OPTION.findall(prompt):
        if letter == LETTERS[0]:
            options = [text]
        elif LETTERS.index(letter) == len(options):
            options.append(text)
    return options


def _shows(line: Line, question: Question) -> bool:
    """False if the line proves that the model saw other words, or another order."""
    # A passage may hold a lettered list of its own.
    listed = _listed(line.prompt.replace(question.passage.strip(), ""))
    prompt, shown = _fold(line.prompt), [*map(_fold, line.options or listed)]
    if prompt and not all(_fold(words) in prompt for words in (question.stem, question.passage)):
        return False
    if not question.options:
        return not line.options
    released = [*map(_fold, question.options)]
    if len(shown) > 1:
        # Another tool may have kept an option's line breaks.
        return shown in (released, [_fold(option.strip().partition("\n")[0]) for option in question.options])
    return not prompt or _in_order(released, prompt.partition(_fold(question.stem))[2])


def _in_order(options: Iterable[str], text: str) -> bool:
    for option in options:
        _before, found, text = text.partition(option)
        if not found:
            return False
    return True


def _named(lines: Sequence[Line], label: str) -> Iterator[str]:
    """A label names the only model, or else the lines that name none."""
    alone = len({line.model for line in lines}) == 1
    return (
        excerpt(label if label and alone else line.model or label or line.source, MAX_NAME) for line in lines
    )


def match(release: Release, lines: Sequence[Line], label: str) -> Matched:
    """Refuses all if any line answers another wording: the file's other letters cannot be trusted then."""
    matched = Matched(released_questions(release))
    finder, sheets, strangers = Finder(matched.questions), dict[str, Sheet](), []
    for line, model in zip(lines, _named(lines, label), strict=True):
        if line.is_control:
            matched.controls += 1
        elif isinstance(asked := finder.find(line), str):
            matched.unmatched += 1
            matched.causes.setdefault(asked, line.place)
        elif line.prompt or line.options:
            strangers += [] if _shows(line, asked.question) else [line]
            matched.other_releases |= {line.release} - {"", release.name}
            sheets.setdefault(model, Sheet(model)).add(asked, line)
        else:
            strangers += [] if line.release in ("", release.name) else [line]
            sheets.setdefault(model, Sheet(model)).add(asked, line)
    if strangers:
        raise Refusal(strangers[0].place, _elsewhere(release, strangers))
    if len(sheets) > MAX_MODELS:
        cause = _("These files name %(n)d models, and the limit is %(limit)d. Check the column “model”.")
        raise Refusal(cause % {"n": len(sheets), "limit": MAX_MODELS})
    matched.sheets = list(sheets.values())
    return matched


def _elsewhere(release: Release, strangers: Sequence[Line]) -> str:
    values = {"release": release.name, "other": excerpt(strangers[0].release), "n": len(strangers)}
    if strangers[0].release not in ("", release.name):
        cause = _("These answers were made on release %(other)s, not %(release)s. Import them there.")
    else:
        cause = _(
            "The model was shown other words, or another order of options, than release %(release)s has. "
            "Lines like this: %(n)d. Import them into the release that they were made on."
        )
    return cause % values
