"""The job that asks a model for drafts. Each is stored with a checkpoint, so none is paid for twice."""

from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.checks import AgreedTerm
from annotation.families.glossary import terms_between
from annotation.jobs.running import Attempt, JobError, Postponed
from annotation.machine_drafts.gaps import Gap, gaps_of
from annotation.machine_drafts.outcomes import DraftsOutcome, NoDraft
from annotation.machine_drafts.storing import fill_gap
from annotation.models import Locale
from evaluation.drafting.asking import Order, sendable
from evaluation.drafting.prompts import prompt_for, read_draft
from evaluation.protocol import Cancelled, CapReached, Limits, send
from evaluation.providers import Failure, Options, Provider, Reply, RetryLater, open_provider
from evaluation.runs.jobs import LONGEST_WAIT_SECONDS, model_seat
from evaluation.runs.starting import cap_for
from evaluation.runs.states import MOST_WAITS

CHUNK = 100
# A model that has given this many replies and no draft is asked no more.
HOPELESS = 50


@dataclass
class Progress(DraftsOutcome):
    requests: int = 0
    cap_reached: bool = False
    last_error: str = ""
    # How often in a row the server has said to wait.
    waits: int = 0
    # Every item up to this primary key has been asked, and so have these later ones.
    asked_up_to: int = 0
    asked: list[int] = field(default_factory=list)


def make_drafts(attempt: Attempt) -> dict[str, Any]:
    drafter = Drafter(attempt)
    progress, endpoint = drafter.progress, drafter.endpoint
    try:
        with model_seat(), closing(open_provider(endpoint.spec, Options(**endpoint.options))) as provider:
            drafter.ask_all(provider)
    except CapReached:
        progress.cap_reached = True
    except Cancelled:
        pass
    except RetryLater as failure:
        progress.waits, progress.last_error = progress.waits + 1, str(failure)
        drafter.checkpoint()
        if progress.waits <= MOST_WAITS and failure.seconds <= LONGEST_WAIT_SECONDS:
            raise Postponed(max(failure.seconds, 1)) from None
        message = _("The server asks for too long a wait. Try again later. %(said)s")
        raise JobError(message % {"said": failure}) from None
    except Failure as failure:
        raise JobError(str(failure)) from None
    if drafter.is_hopeless:
        raise JobError(_("None of the model's replies was a draft, so it was stopped. Try another model."))
    return asdict(progress)


class Drafter:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.job, self.project = attempt, attempt.job, attempt.job.project
        self.order, self.progress = Order(**self.job.params["order"]), Progress(**self.job.result)
        self.endpoint = self.order.endpoint(self.project)
        self.matching = self.order.matching(self.project, self.job.created_at)
        self.glossaries: dict[tuple[int, int, str], list[AgreedTerm]] = {}

    @property
    def is_hopeless(self) -> bool:
        left_out = self.progress.done - self.progress.left_out.get(NoDraft.NOT_WAITING, 0)
        return not self.progress.drafted and left_out >= HOPELESS

    def checkpoint(self, **more: int) -> None:
        self.attempt.write(done=self.progress.done, result=asdict(self.progress), **more)

    def ask_all(self, provider: Provider) -> None:
        progress = self.progress
        left = self.matching.filter(pk__gt=progress.asked_up_to).exclude(pk__in=progress.asked)
        ids = list(sendable(self.project, left).order_by("pk").values_list("pk", flat=True))
        self.checkpoint(total=progress.done + len(ids))
        for start in range(0, len(ids), CHUNK):
            # Asked for each chunk, since the person may have lost their role, or the model been withdrawn.
            access.require_admin(self.job.created_by, self.project.pk)
            cap = cap_for(self.order.endpoint(self.project), self.order.max_requests)
            chunk = ids[start : start + CHUNK]
            self._ask(provider, gaps_of(sendable(self.project, self.matching.filter(pk__in=chunk))), cap)
            progress.asked_up_to, progress.asked = chunk[-1], [pk for pk in progress.asked if pk > chunk[-1]]

    def _ask(self, provider: Provider, gaps: list[Gap], cap: int | None) -> None:
        before = self.progress.requests
        prompts = {
            at: prompt_for(gap.original, gap.language, self._terms(gap)) for at, gap in enumerate(gaps)
        }

        def unwanted() -> bool:
            # Counted as they leave, so that a killed worker's requests still count against the cap.
            if self.progress.requests != before + asking.requests:
                self.progress.requests = before + asking.requests
                self.checkpoint()
            return self.is_hopeless or not self.attempt.row().exclude(params__has_key="stopped").exists()

        limits = Limits(self.endpoint.concurrency, None if cap is None else max(0, cap - before))
        asking = send(provider, prompts, limits, cancelled=unwanted)
        for at, reply in asking:
            self._store(gaps[at], reply)

    @transaction.atomic
    def _store(self, gap: Gap, reply: Reply) -> None:
        progress, read = self.progress, read_draft(gap.original, reply)
        if isinstance(read, NoDraft):
            reason: NoDraft | None = read
        else:
            reason = fill_gap(
                self.job.created_by, gap, read, model=self.order.model, replace=self.order.replace
            )
        progress.count(gap.item.public_id, reason)
        progress.asked.append(gap.item.pk)
        progress.last_error, progress.waits = reply.error or progress.last_error, 0
        self.checkpoint()

    def _terms(self, gap: Gap) -> list[AgreedTerm]:
        source, target = (gap.item.original or gap.item).locale, gap.item.locale
        if (pair := (source.pk, target.pk, gap.suffix)) not in self.glossaries:
            self.glossaries[pair] = _into_english(source) if gap.suffix else terms_between(source, target)
        return self.glossaries[pair]


def _into_english(locale: Locale) -> list[AgreedTerm]:
    return [AgreedTerm(locale.language, term.native, term.english) for term in locale.glossary.all()]
