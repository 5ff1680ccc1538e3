"""Entries about items."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core import formatting
from annotation.models import Phase, State
from annotation.people import team
from exports.models import HoldReason
from exports.releases.selection import own_holds
from nrityam.inbox.scope import Entry, Scope
from review.assignments.standing import Standing
from review.progress.causes import Action, Cause, add_person
from review.progress.queues import NO_WRITER
from review.quality import staffing
from review.stages import SENSITIVITY, stages_in

# The scope has already read these queues.
KNOWN = ("validation", "adjudication", "sensitivity")


def unstaffed(scope: Scope) -> Iterator[Entry]:
    # Until something is approved, the first steps ask for annotators.
    begun = any(row.approved for row in scope.progress)
    for cause in scope.causes:
        mendable = cause.blocked and cause.action
        if mendable and not cause.author_left and (begun or cause.reason is not NO_WRITER):
            yield _entry(cause)
    later = [stage for stage in stages_in(scope.project) if stage.name not in KNOWN]
    gaps = staffing.unstaffed(scope.project, later)
    if uncleared := Counter(row.locale for row in scope.sensitive if not row.staffed):
        locales = scope.project.locales.filter(pk__in=uncleared)
        gaps += [staffing.Gap(locale, SENSITIVITY, uncleared[locale.pk]) for locale in locales]
    for gap in gaps:
        within = scope.only is None or gap.locale in scope.only
        if within and team.may_grant(scope.member, gap.stage.roles[0], gap.locale.pk):
            message = ngettext(
                "%(n)d item waits for “%(stage)s”, and nobody may take it",
                "%(n)d items wait for “%(stage)s”, and nobody may take them",
                gap.count,
            ) % {"n": gap.count, "stage": gap.stage.label}
            action = add_person(scope.project, gap.stage.roles[0], gap.locale)
            yield Entry(message, action, gap.locale, count=gap.count)


def author_left(scope: Scope) -> Iterator[Entry]:
    return (_entry(cause) for cause in scope.causes if cause.author_left and cause.action)


def overdue(scope: Scope) -> Iterator[Entry]:
    late = scope.project.assignments.filter(scope.within(), ended_at=None, due__lt=timezone.now().date())
    for assignment in late.select_related("locale", "user").order_by("due", "pk"):
        if left := (standing := Standing(assignment)).left:
            message = ngettext(
                "%(n)d of %(all)d is left, and was due by %(day)s",
                "%(n)d of %(all)d are left, and were due by %(day)s",
                left,
            ) % {"n": left, "all": assignment.count, "day": formatting.day(assignment.due)}
            action = Action(_("Move the date, or cancel it"), standing.url)
            yield Entry(f"{standing.title}: {message}", action, assignment.locale, assignment.user, left)


def held_back(scope: Scope) -> Iterator[Entry]:
    """Pilot and gold items are meant to stay out. Translations follow once their originals are mended."""
    items = scope.project.items.filter(scope.within(), state=State.APPROVED, phase=Phase.MAIN)
    tests = own_holds(scope.project)
    counts = items.aggregate(**{reason.value: Count("pk", filter=test) for reason, test in tests.items()})
    counts[HoldReason.SENSITIVITY] = sum(
        (row.state, row.phase) == (State.APPROVED, Phase.MAIN) for row in scope.sensitive
    )
    for reason in HoldReason:
        if count := counts.get(reason):
            held = ngettext("%s approved item", "%s approved items", count) % formatting.number(count)
            action = Action(_("See what is held back"), scope.url("new_release"))
            yield Entry(f"{reason.label}: {held}", action, count=count)


def _entry(cause: Cause) -> Entry:
    assert cause.action
    author = cause.waits_for[0].user if cause.author_left else None
    return Entry(cause.message, cause.action, cause.locale, author, cause.count, cause.items_url)
