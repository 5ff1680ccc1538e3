"""Cross-validation: the review that settles a submitted item."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import LessThan
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.activity.events import record_event
from annotation.items.objections import open_objections
from annotation.models import Item, Membership, Phase, Project, Role, State, User, Verb
from review.models import Activity, Claim, Dispute, Verdict
from review.pay.ledger import approval_work, credit_work
from review.quality import gold_queue
from review.quality.secret_seeds import secret_seed
from review.stages import validation_queries as queries
from review.stages.base import Seat, Stage, eligible, outer_item, written_by
from review.stages.outcomes import (
    VERBS,
    await_original,
    blames_only_original,
    correct_difficulty,
    end_round,
    told,
)
from review.statistics import in_share

SKIPPED = Claim.Status.SKIPPED


class Validation(Stage):
    """The subject is the item's round, so an item that re-enters review starts with no verdicts."""

    name = queries.STAGE
    label = gettext_lazy("Validation")
    roles = (Role.VALIDATOR,)
    activity = Activity.VALIDATION
    edits = True
    briefing_template = "review/objections.html"

    def invitation_in(self, project: Project) -> StrOrPromise:
        return project.phrases["review"]

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        locale_ids = member.locale_ids(Role.VALIDATOR)
        queue = queries.queue(member.user.pk, tuple(locale_ids), member.project.quorum)
        # One language of a family can be in review while another is in a spot check.
        return queue.exclude(pk__in=access.sealed_from(member)) if member.has(Role.ANALYST) else queue

    def waiting(self, member: access.Member) -> int:
        real = self.candidates(member).count()
        return real + gold_queue.due_among(member, real)

    def slip_in(self, member: access.Member) -> Item | None:
        # Gold on its own, in a queue that was empty, would stand out.
        if gold_queue.due_among(member, 1) and self.candidates(member).exists():
            return gold_queue.copy_for(member)
        return None

    def seats(self, member: access.Member, item: Item) -> Iterator[Seat]:
        if item.disputed:
            return
        seat, quorum = partial(Seat, item.revision_id or 0, str(item.round)), member.project.quorum
        yield from map(seat, range(quorum))
        yield from map(seat, range(quorum, len(queries.verdicts(item)) + 1))

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        same_round = item.state == State.IN_REVIEW and claim.subject == str(item.round)
        return same_round and not item.disputed and item.locale_id in member.locale_ids(Role.VALIDATOR)

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        return {"objections": [objection.as_dict() for objection in open_objections(item)]}

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        if blames_only_original(item, verdict):
            await_original(actor, item, verdict)
            return
        verb, verdicts = VERBS[verdict.decision], queries.verdicts(item)
        complete = self._is_complete(item, verdicts)
        if complete and len({each.decision for each in verdicts}) == 1:
            end_round(actor, item, verdicts, verb, **told(verdict))
            return
        record_event(actor, item, verb, round=item.round, **told(verdict))
        if complete:
            self._dispute(actor, item, verdicts)

    def after_skip(self, claim: Claim, item: Item) -> None:
        self.settle_without_extra(item, claim.user)

    def settle_without_extra(self, item: Item, actor: User | None = None) -> None:
        """An extra review that nobody is left to give must not hold the item up. `item` must be locked."""
        verdicts = queries.verdicts(item)
        if not self._is_complete(item, verdicts):
            return
        actor = actor or verdicts[-1].claim.user
        if len({each.decision for each in verdicts}) == 1:
            end_round(actor, item, verdicts, Verb.SETTLED)
            credit_work(item, approval_work(item))
        else:
            self._dispute(actor, item, verdicts)

    def pending(self, project: Project) -> QuerySet[Item]:
        waiting = Item.objects.filter(locale__in=project.locales.all(), state=State.IN_REVIEW)
        return waiting.exclude(phase=Phase.GOLD).filter(queries.READY, disputed=False)

    def takers(self) -> QuerySet[Membership]:
        """For a subquery: who may still give the outer item a verdict."""
        claims = queries.claims(outer_item(), outer_item("round"))
        return eligible(Role.VALIDATOR, claims.filter(status__in=[Claim.Status.DONE, SKIPPED]), local=True)

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        return self.pending(project).filter(~Exists(self.takers()))

    def short_of_quorum(self, project: Project) -> Q:
        """Items that will lack a verdict even when everyone who may has given theirs."""
        given = queries.claims(OuterRef("pk"), OuterRef("round")).filter(status=Claim.Status.DONE)
        count = Func("pk", function="COUNT", output_field=IntegerField())
        so_far, to_come = (Subquery(each.values(n=count)) for each in (given, self.takers()))
        return Q(LessThan(so_far + to_come, project.quorum))

    def why_empty(self, member: access.Member) -> str:
        in_review = queries.in_review(member.locale_ids(Role.VALIDATOR))
        waiting = in_review.filter(queries.READY)
        if others := waiting.exclude(written_by(member.user)).count():
            return ngettext(
                "%(n)d is in review, but is with someone else, or you reviewed or skipped it.",
                "%(n)d are in review, but are with someone else, or you reviewed or skipped them.",
                others,
            ) % {"n": others}
        if own := waiting.count():
            return ngettext(
                "The one that waits is your own work, so someone else must review it.",
                "The %(n)d that wait are your own work, so someone else must review them.",
                own,
            ) % {"n": own}
        if held := in_review.count():
            return ngettext(
                "%(n)d translation waits, because its original has changed or is being looked at again.",
                "%(n)d translations wait, because their originals have changed or are being looked at again.",
                held,
            ) % {"n": held}
        return _("Nothing from your country waits for review. New work appears here when it is sent.")

    def _is_complete(self, item: Item, verdicts: list[Verdict]) -> bool:
        project = item.project
        if len(verdicts) < project.quorum or item.disputed:
            return False
        if len(verdicts) > project.quorum or item.copy_of_id:
            return True
        chosen = in_share(secret_seed("second review"), item.public_id, project.second_review_percent / 100)
        return not (chosen and Item.objects.filter(Exists(self.takers()), pk=item.pk).exists())

    def _dispute(self, actor: User, item: Item, verdicts: list[Verdict]) -> None:
        item.disputed = True
        # The analyst then starts from the validators' correction, and can undo it.
        correct_difficulty(item, verdicts)
        item.save(update_fields=["disputed", "confirmed_difficulty"])
        Dispute.objects.create(item=item, round=item.round, kind=Dispute.Kind.DISAGREEMENT)
        record_event(actor, item, Verb.DISPUTED, round=item.round)
