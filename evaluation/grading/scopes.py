"""What a judge's run asks about typed answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotation.core.records import Record
from evaluation.judging.core.grades import TEMPLATE, grading_prompt
from evaluation.judging.models import Case
from evaluation.judging.scopes import Voting
from evaluation.runs.scope import Pinned


@dataclass(frozen=True)
class Grading(Voting):
    preamble = TEMPLATE

    task: str = "grade"

    def choose(self, items: Iterable[Pinned], *, images: bool) -> list[Pinned]:
        """Without their pictures. The key says what is right, so a text model can judge."""
        return [each._replace(record=replace(each.record, image="")) for each in self._with_cases(items)]

    def _prompt(self, case: Case, record: Record) -> str:
        passage = record.passage if self._shows_passages else ""
        return grading_prompt(record, case.reply.language, case.reply.reply, passage)
