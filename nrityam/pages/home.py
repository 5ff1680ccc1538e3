"""Each person's home page, which answers "what should I do next?"."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.activity import announcements
from annotation.items import translation
from annotation.items.records import listed
from annotation.models import Item, Membership, Role, Source, State
from annotation.pages.frame import Request, page, show
from annotation.projects.guidelines import version_read
from nrityam.inbox import inbox
from nrityam.inbox.first_steps import first_steps
from review.assignments.next_step import next_step
from review.assignments.standing import own_standings
from review.onboarding.activation import activate_if_ready
from review.onboarding.checklist import checklist
from review.pay import earnings, ledger
from review.progress import progress
from review.reviewing import claims
from review.stages import VALIDATION, stages_in

SHOWN = 5


@dataclass(frozen=True)
class Task:
    """The first one becomes the page's primary button. Taking work from a queue is a POST."""

    label: StrOrPromise
    url: str
    count: int | None = None
    post: bool = False


@page("GET")
def home(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    # The last step may have been someone else's, such as the approval of a pilot question.
    if _in_training(member) and activate_if_ready(request.user, member.project, request.user):
        member = access.enter(request.user, slug)
    own = access.items(member).filter(author=request.user)
    returned, drafts = (_own_in(member, state) for state in (State.CHANGES_REQUESTED, State.DRAFT))
    steps = first_steps(member.project) if member.is_admin else []
    sections = inbox(member) if member.manages else []
    waiting = [*(step for step in steps if not step.done), *(each.entries[0] for each in sections)]
    assigned = [(each, step) for each in own_standings(member) if (step := next_step(member, each))]
    tasks = [
        *_learning(member),
        *_own_work(member),
        *_queues(member),
        *([] if waiting else _browsing(member)),
        *_fresh_work(member),
    ]
    return show(
        request,
        member,
        "home.html",
        tasks=tasks,
        assigned=assigned,
        unread_announcements=announcements.unread(member),
        why_idle=VALIDATION.why_empty(member) if member.is_validator and not tasks else "",
        returned=returned,
        drafts=drafts,
        first_steps=steps,
        inbox=sections,
        led=member.locale_ids(Role.LEAD),
        primary=None if tasks or assigned else next(iter(waiting), None),
        in_training=_in_training(member),
        progress=progress(member),
        approved=own.filter(state=State.APPROVED).count(),
        in_review=own.filter(state=State.IN_REVIEW).count(),
        earned=earnings.totals(ledger.entries(member).filter(user=request.user)),
    )


def _own_in(member: access.Member, state: State) -> QuerySet[Item]:
    """Asked by locale and apart from the order, so that an index finds them."""
    own = access.items(member).filter(
        author=member.user, locale__in=member.project.locales.all(), state=state
    )
    return listed(Item.objects.filter(pk__in=own.values("pk")))[:SHOWN]


def _in_training(member: access.Member) -> bool:
    return any(membership.status == Membership.Status.TRAINEE for membership in member.memberships)


def _learning(member: access.Member) -> Iterator[Task]:
    project = member.project
    if _in_training(member):
        steps = checklist(project, member.user)
        left = len(steps.checks) - steps.done_count
        yield Task(_("Continue your training"), reverse("onboarding", args=[project.slug]), left)
    if (read := version_read(member)) and project.guidelines.filter(version__gt=read).exists():
        yield Task(
            _("Read what changed in the guidelines"), reverse("guideline_changes", args=[project.slug, read])
        )


def _own_work(member: access.Member) -> Iterator[Task]:
    if not member.writing_locale_ids:
        return
    own = access.items(member).filter(author=member.user, locale__in=member.writing_locale_ids)
    for label, items in (
        (member.project.phrases["revise"], own.filter(state=State.CHANGES_REQUESTED)),
        (_("Continue your draft"), own.filter(state=State.DRAFT)),
        (_("Continue your translation"), translation.held(member)),
    ):
        if item := items.order_by("-draft__saved_at").first():
            yield Task(label, reverse("editor", args=[member.project.slug, item.public_id]), items.count())


def _queues(member: access.Member) -> Iterator[Task]:
    slug = member.project.slug
    for stage in stages_in(member.project):
        if member.has(*stage.roles) and (count := claims.waiting_count(member, stage)):
            yield Task(
                stage.invitation_in(member.project), reverse(stage.name, args=[slug]), count, post=True
            )
    if not member.writing_locale_ids:
        return
    if count := translation.waiting(member).count():
        yield Task(
            member.project.phrases["translate"], reverse("take_translation", args=[slug]), count, post=True
        )
    pending = Source.objects.filter(locale__in=member.writing_locale_ids, relevance=Source.Relevance.PENDING)
    if source := pending.order_by("pk").first():
        yield Task(_("Read the next source"), reverse("source", args=[source.public_id]), pending.count())


def _browsing(member: access.Member) -> Iterator[Task]:
    slug = member.project.slug
    if member.oversees:
        yield Task(_("See each country's progress"), reverse("progress", args=[slug]))
    if member.browses_all or member.open_locale_ids:
        yield Task(member.project.phrases["browse"], reverse("items", args=[slug]))


def _fresh_work(member: access.Member) -> Iterator[Task]:
    slug = member.project.slug
    if member.writing_locale_ids:
        yield Task(_("Add a source"), reverse("new_source", args=[slug]))
        yield Task(_("Write from a source you have"), f"{reverse('sources', args=[slug])}?relevance=accepted")
