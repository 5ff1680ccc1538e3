"""What the runs of a judging ask: the model for replies, and each judge for votes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from annotation.core.countries import country_name
from annotation.core.records import Record, Side
from evaluation.judging import exchanges, steps
from evaluation.judging.core.prompts import TEMPLATE, VOTE_TOKENS, Example, judge_prompt
from evaluation.judging.models import Case, Judge
from evaluation.models import Run
from evaluation.protocol import PLAIN, Prediction, Question, outcome_of
from evaluation.protocol.questions import sides_in
from evaluation.providers import Fatal, Reply
from evaluation.runs.scope import Pinned, Scope
from evaluation.runs.stored import ERROR

REPLY_TOKENS = 1024


@dataclass(frozen=True)
class Replying(Scope):
    """A prompt is sent as its author wrote it. Naming the country can hint at the norm, so it is a choice."""

    preamble = ""

    task: str = "reply"
    max_tokens: int = REPLY_TOKENS
    name_country: bool = False

    def questions(self, items: Iterable[Pinned]) -> list[Question]:
        return [
            Question(
                record.id, side.language, PLAIN, self._text(record, side), (), record.image, self.max_tokens
            )
            for each in items
            for record in [each.record]
            for side in sides_in(record, self.languages)
        ]

    def read(self, question: Question, reply: Reply) -> Prediction:
        return Prediction(question, reply, outcome_of(reply))

    def follow(self, run: Run) -> None:
        steps.advance(run.judging)

    def _text(self, record: Record, side: Side) -> str:
        where = (
            f"[Location: {country_name(record.country)}]\n" if self.name_country and record.country else ""
        )
        return where + side.wording.question

    def _speaks(self, item: Pinned) -> bool:
        return bool(sides_in(item.record, self.languages))


@dataclass(frozen=True)
class Voting(Scope):
    preamble = TEMPLATE

    task: str = "vote"
    max_tokens: int = VOTE_TOKENS
    # The run whose replies are judged, and this judge's place among its judges.
    replies: int = 0
    position: int = 0

    def choose(self, items: Iterable[Pinned], *, images: bool) -> list[Pinned]:
        chosen = self._with_cases(items)
        if not images and any(each.record.image for each in chosen):
            raise Fatal(_("This judge takes no images, so it cannot rate replies to a picture."))
        return chosen

    def questions(self, items: Iterable[Pinned]) -> list[Question]:
        """A vote that comes after the gate would not count, so it is not asked for."""
        records = {each.pk: each.record for each in items}
        same = {name: OuterRef(f"reply__{name}") for name in ("language", "variant")}
        given = self._judge.run.predictions.filter(~ERROR, pin=OuterRef("pin"), **same)
        wanted = exchanges.cases(self._judge.judging).filter(Q(gated=None) | Exists(given))
        return [
            Question(record.id, reply.language, reply.variant, prompt, (), record.image, self.max_tokens)
            for case in wanted.select_related("reply").order_by("pk")
            if (record := records.get(case.pin_id))
            for reply, prompt in [(case.reply, self._prompt(case, record))]
        ]

    def read(self, question: Question, reply: Reply) -> Prediction:
        """The prompt is not kept: it quotes other items, which a takedown would then have to find."""
        return Prediction(replace(question, prompt=""), reply, outcome_of(reply))

    def follow(self, run: Run) -> None:
        steps.advance(self._judge.judging)

    def _with_cases(self, items: Iterable[Pinned]) -> list[Pinned]:
        pins = set(exchanges.cases(self._judge.judging).values_list("pin", flat=True))
        return [each for each in items if each.pk in pins]

    def _prompt(self, case: Case, record: Record) -> str:
        shown = [self._examples[pk] for pk in case.examples if pk in self._examples]
        return judge_prompt(exchanges.exchange_of(case.reply, record), shown)

    @cached_property
    def _judge(self) -> Judge:
        judges = Judge.objects.select_related("judging__release", "run")
        return judges.get(judging__run=self.replies, position=self.position)

    @cached_property
    def _examples(self) -> dict[int, Example]:
        return {each.id: each for each in exchanges.examples(self._judge.judging.release.project_id)}
