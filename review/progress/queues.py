"""Where an item can wait on its way to approval, and who may take it from there.

Each queue lends its own rules. None is repeated here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from django.db.models import Exists, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from annotation.families.queries import HELD, STALE, STANDINGS
from annotation.items import translation_queue
from annotation.items.filters import CauseFilter
from annotation.models import Item, Membership, Phase, Project, Role, State
from annotation.people.offboarding import finishers
from review.stages import STAGES, VALIDATION
from review.stages.adjudication import Adjudication
from review.stages.validation_queries import READY


@dataclass(frozen=True, eq=False)
class Reason:
    """`words` takes the count as `n` and, unless it is blocked, the people as `who`."""

    code: str
    label: StrOrPromise
    words: StrOrPromise
    # Nothing moves until an admin acts.
    blocked: bool = False
    # The role of which one more person would help.
    role: Role | None = None

    @property
    def author_left(self) -> bool:
        return self.blocked and not self.role


@dataclass(frozen=True)
class Queue:
    items: Callable[[Project], QuerySet[Item]]
    served: Reason
    # For a subquery: the memberships that may take the outer item.
    takers: Callable[[], QuerySet[Membership]] | None = None
    unserved: Reason | None = None
    # Translations that surely have a taker, and so are counted without asking for each.
    served_translations: Callable[[Project], Q] | None = None

    def blocks(self, project: Project) -> dict[Reason, Q]:
        """The first that an item meets is its reason. With none, it is served."""
        found = {}
        if self.takers and self.unserved:
            found[self.unserved] = Q(~Exists(self.takers()))
        if self is REVIEW and project.quorum > 1:
            found[FEW_VALIDATORS] = VALIDATION.short_of_quorum(project)
        return found


def _adjudication() -> Adjudication:
    """An upper app may have put a stage with stricter rules in its place."""
    return cast(Adjudication, STAGES[Adjudication.name])


def _returned(project: Project) -> QuerySet[Item]:
    returned = project.items.filter(phase=Phase.MAIN, state=State.CHANGES_REQUESTED)
    return returned.exclude(HELD).exclude(translation_queue.abandoned())


def _drafts(project: Project) -> QuerySet[Item]:
    return project.items.filter(phase=Phase.MAIN, state=State.DRAFT).exclude(HELD)


def _awaiting_originals(project: Project) -> QuerySet[Item]:
    held = STANDINGS["held"].test & ~Q(state__in=[State.APPROVED, State.REJECTED])
    unready = Q(~READY, ~STALE, state=State.IN_REVIEW, original__state=State.IN_REVIEW)
    return project.items.filter(held | unready).exclude(state=State.IN_REVIEW, disputed=True)


FEW_VALIDATORS = Reason(
    "few_validators",
    _("Too few validators"),
    ngettext_lazy(
        "%(n)s item needs more verdicts than there are validators who may give them",
        "%(n)s items need more verdicts than there are validators who may give them",
        "count",
    ),
    blocked=True,
    role=Role.VALIDATOR,
)
UNWRITTEN = Reason(
    "unwritten",
    _("Not yet written"),
    ngettext_lazy("%(n)s more item is needed (%(who)s)", "%(n)s more items are needed (%(who)s)", "count"),
    role=Role.ANNOTATOR,
)
NO_WRITER = Reason(
    "no_writer",
    _("No annotator"),
    ngettext_lazy(
        "%(n)s more item is needed, and no annotator is active",
        "%(n)s more items are needed, and no annotator is active",
        "count",
    ),
    blocked=True,
    role=Role.ANNOTATOR,
)
REVIEW = Queue(
    VALIDATION.pending,
    Reason(
        "review",
        _("Review"),
        ngettext_lazy(
            "%(n)s item waits for review (%(who)s)", "%(n)s items wait for review (%(who)s)", "count"
        ),
        role=Role.VALIDATOR,
    ),
    VALIDATION.takers,
    Reason(
        "no_validator",
        _("No validator"),
        ngettext_lazy(
            "%(n)s item waits for review, and no validator may take it",
            "%(n)s items wait for review, and no validator may take them",
            "count",
        ),
        blocked=True,
        role=Role.VALIDATOR,
    ),
)
DISPUTES = Queue(
    lambda project: _adjudication().pending(project),
    Reason(
        "dispute",
        _("A dispute"),
        ngettext_lazy(
            "%(n)s dispute waits for a decision (%(who)s)",
            "%(n)s disputes wait for a decision (%(who)s)",
            "count",
        ),
        role=Role.ANALYST,
    ),
    lambda: _adjudication().takers(),
    Reason(
        "no_analyst",
        _("No analyst"),
        ngettext_lazy(
            "%(n)s dispute waits, and no analyst may decide it",
            "%(n)s disputes wait, and no analyst may decide them",
            "count",
        ),
        blocked=True,
        role=Role.ANALYST,
    ),
)
TRANSLATING = Queue(
    translation_queue.pending,
    Reason(
        "translation",
        _("Translation"),
        ngettext_lazy(
            "%(n)s translation is still to do (%(who)s)",
            "%(n)s translations are still to do (%(who)s)",
            "count",
        ),
        role=Role.ANNOTATOR,
    ),
    translation_queue.takers,
    Reason(
        "no_translator",
        _("No translator"),
        ngettext_lazy(
            "%(n)s translation waits, and no annotator may take it",
            "%(n)s translations wait, and no annotator may take them",
            "count",
        ),
        blocked=True,
        role=Role.ANNOTATOR,
    ),
    translation_queue.for_anyone,
)
RETURNED = Queue(
    _returned,
    Reason(
        "returned",
        _("Changes by the author"),
        ngettext_lazy(
            "%(n)s returned item waits for changes (%(who)s)",
            "%(n)s returned items wait for changes (%(who)s)",
            "count",
        ),
    ),
    finishers,
    Reason(
        "returned_author_left",
        _("Returned to an author who has left"),
        ngettext_lazy(
            "%(n)s item was returned to an author who has left",
            "%(n)s items were returned to an author who has left",
            "count",
        ),
        blocked=True,
    ),
)
DRAFTS = Queue(
    _drafts,
    Reason(
        "draft",
        _("Not yet sent"),
        ngettext_lazy(
            "%(n)s draft is not yet sent (%(who)s)", "%(n)s drafts are not yet sent (%(who)s)", "count"
        ),
    ),
    finishers,
    Reason(
        "draft_author_left",
        _("Drafted by an author who has left"),
        ngettext_lazy(
            "%(n)s draft is by an author who has left", "%(n)s drafts are by an author who has left", "count"
        ),
        blocked=True,
    ),
)
ORIGINALS = Queue(
    _awaiting_originals,
    Reason(
        "original",
        _("Its original"),
        ngettext_lazy(
            "%(n)s translation waits until its original is approved",
            "%(n)s translations wait until their originals are approved",
            "count",
        ),
    ),
)
QUEUES = (REVIEW, DISPUTES, TRANSLATING, RETURNED, DRAFTS, ORIGINALS)
# Each reason that has items, by its code.
REASONS = {
    reason.code: (queue, reason)
    for queue in QUEUES
    for reason in (queue.served, queue.unserved, FEW_VALIDATORS if queue is REVIEW else None)
    if reason
}


def item_filters() -> dict[str, CauseFilter]:
    return {
        code: CauseFilter(reason.label, partial(_held_up, code)) for code, (_queue, reason) in REASONS.items()
    }


def _held_up(code: str, project: Project) -> QuerySet[Item]:
    queue, wanted = REASONS[code]
    items = queue.items(project)
    for reason, test in queue.blocks(project).items():
        if reason is wanted:
            return items.filter(test)
        items = items.exclude(test)
    return items.none() if wanted.blocked else items
