"""Which of a release's questions a run asks."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.records import ENGLISH, Record
from evaluation.models import MAX_COUNT, Run
from evaluation.protocol import NATIVE, Control, Prediction, Prompting, Question, predict, questions_for
from evaluation.protocol.examples import Examples, TooFewExamples
from evaluation.protocol.instructions import native_words
from evaluation.protocol.passages import lacks_passage
from evaluation.protocol.templates import clean_template
from evaluation.providers import Reply, parse_spec
from exports.formats.question_prompt import ENGLISH_WORDS
from exports.models import DEV, Release

LANGUAGES = {
    NATIVE: gettext_lazy("Each country's own, and further languages"),
    ENGLISH: gettext_lazy("English"),
}
MODALITIES = {"text": gettext_lazy("Text items"), "image": gettext_lazy("Image items")}
CONTROLS = {
    Control.ROTATE.value: gettext_lazy("Rotate the options"),
    Control.HIDE_QUESTION.value: gettext_lazy("Hide the question"),
    Control.HIDE_IMAGE.value: gettext_lazy("Hide the image"),
}
INSTRUCTIONS = {ENGLISH: gettext_lazy("In English"), NATIVE: gettext_lazy("In the question's language")}
MOST_SHOTS = 20
FORMAT_LABELS = {code: gettext_lazy(format.label) for code, format in FORMATS.items()}
SKIP = "skip"
# What to do with questions that point to a passage that is not shown. By default, the run is refused.
WITHOUT_PASSAGE = {SKIP: gettext_lazy("Leave them out"), "ask": gettext_lazy("Ask them anyway")}


class Pinned(NamedTuple):
    """A released item: its row's id and position, and its record."""

    pk: int
    position: int
    record: Record

    @property
    def family(self) -> str:
        return self.record.original_id or self.record.id


class Size(NamedTuple):
    requests: int
    characters: int


def pinned(release: Release, **filters: object) -> list[Pinned]:
    source = ("revision__source__passage", "revision__source__first_version__public_id")
    rows = release.held().filter(**filters).values_list("pk", "position", "line", *source)
    return [Pinned(pk, position, _record(*rest)) for pk, position, *rest in rows]


def _record(line: str, passage: str | None, first_version: str | None) -> Record:
    record = Record.from_dict(json.loads(line))
    if record.source:
        # Questions on one passage are scored as one cluster, even if it is left out or was corrected.
        record.source.passage, record.source.id = passage or "", first_version or record.source.id
    return record


def modality_of(record: Record) -> str:
    return "image" if record.image else "text"


@dataclass(frozen=True)
class Scope:
    languages: list[str] = field(default_factory=lambda: sorted(LANGUAGES))
    controls: list[str] = field(default_factory=list)
    modality: str = ""
    limit: int | None = None
    # How the prompt departs from the default. Each is stored only if it is set.
    instruction: str = ENGLISH
    template: str = ""
    shots: int = 0
    # The languages that get the English instruction, for want of their own.
    untranslated: list[str] = field(default_factory=list)
    # The codes of the formats that are asked, if not all.
    formats: list[str] = field(default_factory=list)
    without_passage: str = ""
    # It gives the examples, and says whether passages are shown. It is not stored.
    release: Release | None = field(default=None, compare=False, repr=False)

    def choose(self, items: Iterable[Pinned], *, images: bool) -> list[Pinned]:
        """A limit takes the same scattered items of each format for every model, not the first country's."""
        modalities = {self.modality} if self.modality else set(MODALITIES)
        modalities -= set() if images else {"image"}
        chosen = [each for each in items if modality_of(each.record) in modalities and self._speaks(each)]
        if self.formats:
            chosen = [each for each in chosen if each.record.format.code in self.formats]
        if self.without_passage == SKIP:
            chosen = [each for each in chosen if not self.lacks_passage(each)]
        if self.limit is None:
            return chosen
        taken: set[str] = set()
        for format in FORMATS.values():
            # Whole families, so that languages can still be compared.
            families = {each.family for each in chosen if each.record.format is format}
            taken.update(sorted(families, key=lambda id: hashlib.sha256(id.encode()).digest())[: self.limit])
        return sorted((each for each in chosen if each.family in taken), key=lambda each: each.position)

    def lacks_passage(self, item: Pinned) -> bool:
        return lacks_passage(item.record, self._shows_passages)

    def asked_formats(self) -> list[Format]:
        assert self.release
        return [each for each in self.release.formats if each.code in (self.formats or FORMATS)]

    @property
    def preamble(self) -> str | dict[str, str]:
        """The English instruction, by format unless all the questions are choices."""
        told = {each.code: ENGLISH_WORDS.instructions[each] for each in self.asked_formats()}
        return told[CHOICE.code] if list(told) == [CHOICE.code] else told

    def for_model(self, spec: str) -> "Scope":
        """A baseline can only choose among options."""
        if not parse_spec(spec).is_baseline:
            return self
        asked = self.asked_formats()
        if not (codes := [each.code for each in asked if each.has_options]):
            raise ValidationError(_("A baseline chooses among options, and these questions have none."))
        return self if len(codes) == len(asked) else replace(self, formats=sorted(codes))

    def questions(self, items: Iterable[Pinned]) -> list[Question]:
        controls = [Control(name) for name in self.controls]
        records = (each.record for each in items)
        return questions_for(
            records, images=True, languages=self.languages, controls=controls, prompting=self._prompting
        )

    def read(self, question: Question, reply: Reply) -> Prediction:
        return predict(question, reply)

    def follow(self, run: Run) -> None:
        """What comes after a round. Its job calls this before it ends, and again after a kill."""

    def count(self, items: Iterable[Pinned], *, images: bool) -> int:
        return self.size(items, images=images).requests

    def size(self, items: Iterable[Pinned], *, images: bool) -> Size:
        questions = self.questions(self.choose(items, images=images))
        return Size(len(questions), sum(len(each.prompt) for each in questions))

    def as_dict(self) -> dict[str, Any]:
        unset = {"instruction": ENGLISH, "template": "", "shots": 0, "untranslated": []}
        unset |= {"formats": [], "without_passage": ""}
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return {name: value for name, value in values.items() if (name, value) not in unset.items()}

    @property
    def _shows_passages(self) -> bool:
        return bool(self.release and self.release.passage_in_question)

    @cached_property
    def _prompting(self) -> Prompting:
        examples = None
        if self.shots:
            assert self.release
            examples = Examples((each.record for each in pinned(self.release, split=DEV)), self.shots)
        return Prompting(self.instruction == NATIVE, self.template, examples, self._shows_passages)

    def _speaks(self, item: Pinned) -> bool:
        return bool(questions_for([item.record], images=True, languages=self.languages))


# Runs that ask for free text name a "task" in their scope, and have a subclass here.
TASKS = {
    "grade": "evaluation.grading.scopes.Grading",
    "reply": "evaluation.judging.scopes.Replying",
    "vote": "evaluation.judging.scopes.Voting",
}


def scope_of(run: Run) -> Scope:
    kind: type[Scope] = import_string(TASKS[run.scope["task"]]) if "task" in run.scope else Scope
    return kind(**run.scope, release=run.release)


def clean_scope(
    release: Release,
    languages: Iterable[str] = tuple(LANGUAGES),
    controls: Iterable[str] = (),
    modality: str = "",
    limit: int | None = None,
    instruction: str = ENGLISH,
    template: str | None = None,
    shots: int = 0,
    formats: Iterable[str] = (),
    without_passage: str = "",
) -> Scope:
    asked = sorted(set(languages)), sorted(set(controls)), modality, limit
    scope = Scope(*asked, instruction, "", shots, [], sorted(set(formats)), without_passage, release)
    spoken = {*LANGUAGES, *release.project.locales.values_list("language", flat=True)}
    for name, given, known in (
        ("languages", scope.languages or [""], spoken),
        ("controls", scope.controls, set(CONTROLS)),
        ("modality", [modality] if modality else [], set(MODALITIES)),
        ("instruction", [instruction], set(INSTRUCTIONS)),
        ("formats", scope.formats, {each.code for each in release.formats}),
        ("without_passage", [without_passage] if without_passage else [], set(WITHOUT_PASSAGE)),
    ):
        if not set(given) <= known:
            message = _("Choose the %(what)s among: %(known)s.")
            raise ValidationError({name: message % {"what": name, "known": ", ".join(sorted(known))}})
    if limit is not None and not 1 <= limit <= MAX_COUNT:
        raise ValidationError({"limit": _("The limit must be from 1 to %(most)d.") % {"most": MAX_COUNT}})
    if not 0 <= shots <= MOST_SHOTS:
        raise ValidationError({"shots": _("Ask for 0 to %(most)d examples.") % {"most": MOST_SHOTS}})
    if shots and not release.held().filter(split=DEV).exists():
        message = _("Examples come from the dev split, and this release has none. Freeze a release with one.")
        raise ValidationError({"shots": message})
    if template is not None:
        cleaned = clean_template(template, native=instruction == NATIVE, formats=scope.asked_formats())
        scope = replace(scope, template=cleaned)
    if not release.item_kind.has_key:
        return scope
    items = pinned(release)
    scope = _with_passages(scope, _askable(replace(scope, without_passage=""), items))
    return _tried(scope, _askable(scope, items)) if shots or instruction == NATIVE else scope


def _askable(scope: Scope, items: list[Pinned]) -> list[Pinned]:
    """Under a limit, a text model gets other items than an image model."""
    choices = (False, True) if scope.limit else (True,)
    return list({each.pk: each for images in choices for each in scope.choose(items, images=images)}.values())


def _with_passages(scope: Scope, items: list[Pinned]) -> Scope:
    """Asked without its passage, a reading test scores near chance and says nothing about the model."""
    if not (lacking := [each.record.id for each in items if scope.lacks_passage(each)]):
        return replace(scope, without_passage="")
    if scope.without_passage:
        return scope
    message = _(
        "Questions that point to a passage which the model would not be shown: %(n)d, such as %(items)s. "
        "Give them their passages, set the project to make the passage part of the question, "
        "and freeze a new release. Or choose to skip them, or to ask them anyway."
    )
    raise ValidationError({"without_passage": message % {"n": len(lacking), "items": ", ".join(lacking[:3])}})


def _tried(scope: Scope, items: list[Pinned]) -> Scope:
    """Writes every prompt once, so that what a language lacks is known before anything is paid for."""
    try:
        languages = {each.language for each in scope.questions(items)}
    except TooFewExamples as error:
        raise ValidationError({"shots": str(error)}) from None
    if scope.instruction != NATIVE:
        return scope
    return replace(scope, untranslated=sorted(each for each in languages if not native_words(each)))
