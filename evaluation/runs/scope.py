"""Which of a release's questions a run asks."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.core.records import ENGLISH, Record
from evaluation.models import MAX_COUNT, Run
from evaluation.protocol import NATIVE, Control, Prediction, Question, predict, questions_for
from evaluation.providers import Reply
from exports.formats.question_prompt import INSTRUCTION
from exports.models import Release

LANGUAGES = {NATIVE: gettext_lazy("Each country's own"), ENGLISH: gettext_lazy("English")}
MODALITIES = {"text": gettext_lazy("Text items"), "image": gettext_lazy("Image items")}
CONTROLS = {
    Control.ROTATE.value: gettext_lazy("Rotate the options"),
    Control.HIDE_QUESTION.value: gettext_lazy("Hide the question"),
    Control.HIDE_IMAGE.value: gettext_lazy("Hide the image"),
}


class Pinned(NamedTuple):
    """A released item: its row's id and position, and its record."""

    pk: int
    position: int
    record: Record


def pinned(release: Release) -> list[Pinned]:
    source = ("revision__source__passage", "revision__source__first_version__public_id")
    rows = release.held().values_list("pk", "position", "line", *source)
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
    instruction: ClassVar[str] = INSTRUCTION

    languages: list[str] = field(default_factory=lambda: sorted(LANGUAGES))
    controls: list[str] = field(default_factory=list)
    modality: str = ""
    limit: int | None = None

    def choose(self, items: Iterable[Pinned], *, images: bool) -> list[Pinned]:
        """A limit takes the same scattered items for every model, not the first country's."""
        modalities = {self.modality} if self.modality else set(MODALITIES)
        modalities -= set() if images else {"image"}
        chosen = [each for each in items if modality_of(each.record) in modalities and self._speaks(each)]
        if self.limit is None:
            return chosen
        chosen.sort(key=lambda each: hashlib.sha256(each.record.id.encode()).digest())
        return sorted(chosen[: self.limit], key=lambda each: each.position)

    def questions(self, items: Iterable[Pinned]) -> list[Question]:
        controls = [Control(name) for name in self.controls]
        records = (each.record for each in items)
        return questions_for(records, images=True, languages=self.languages, controls=controls)

    def read(self, question: Question, reply: Reply) -> Prediction:
        return predict(question, reply)

    def follow(self, run: Run) -> None:
        """What comes after a round. Its job calls this before it ends, and again after a kill."""

    def count(self, items: Iterable[Pinned], *, images: bool) -> int:
        return len(self.questions(self.choose(items, images=images)))

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _speaks(self, item: Pinned) -> bool:
        return bool(questions_for([item.record], images=True, languages=self.languages))


# Runs that ask for free text name a "task" in their scope, and have a subclass here.
TASKS = {"reply": "evaluation.judging.scopes.Replying", "vote": "evaluation.judging.scopes.Voting"}


def scope_of(run: Run) -> Scope:
    kind: type[Scope] = import_string(TASKS[run.scope["task"]]) if "task" in run.scope else Scope
    return kind(**run.scope)


def clean_scope(
    release: Release,
    languages: Iterable[str] = tuple(LANGUAGES),
    controls: Iterable[str] = (),
    modality: str = "",
    limit: int | None = None,
) -> Scope:
    scope = Scope(sorted(set(languages)), sorted(set(controls)), modality, limit)
    spoken = {*LANGUAGES, *release.project.locales.values_list("language", flat=True)}
    for name, given, known in (
        ("languages", scope.languages or [""], spoken),
        ("controls", scope.controls, set(CONTROLS)),
        ("modality", [modality] if modality else [], set(MODALITIES)),
    ):
        if not set(given) <= known:
            message = _("Choose the %(what)s among: %(known)s.")
            raise ValidationError({name: message % {"what": name, "known": ", ".join(sorted(known))}})
    if limit is not None and not 1 <= limit <= MAX_COUNT:
        raise ValidationError({"limit": _("The limit must be from 1 to %(most)d.") % {"most": MAX_COUNT}})
    return scope
