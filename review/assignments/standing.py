"""What is left of an assignment."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation import access
from annotation.families.queries import TRANSLATIONS
from annotation.items.filters import tagged
from annotation.models import Event, Item, Membership, Phase, Revision, Role, Source, State, Verb
from annotation.models.items import SETTLED
from annotation.models.projects import FORMAT_CHOICES
from annotation.projects.terms import Vocabulary
from review.models import Assignment, Claim
from review.stages import validation_queries
from review.stages.base import written_by

Kind = Assignment.Kind
SENT = (State.IN_TRANSLATION, State.IN_REVIEW, State.APPROVED)
UNSENT = (State.DRAFT, State.CHANGES_REQUESTED)
MODALITIES = {"text": _("Text"), "image": _("Image")}
# The states whose colours they borrow.
TONES = {"open": "in_review", "overdue": "rejected", "done": "approved", "cancelled": "withdrawn"}
STATUSES = {"open": _("Open"), "overdue": _("Overdue"), "done": _("Done"), "cancelled": _("Cancelled")}


def assignments(member: access.Member) -> QuerySet[Assignment]:
    """Their own, and those of the locales that they manage. Open ones come first, the soonest due first."""
    everything = member.project.assignments.select_related("locale", "user", "created_by")
    found = everything if member.is_admin else everything.filter(member.managed() | _given_to(member))
    return found.alias(ended=Q(ended_at__isnull=False)).order_by("ended", "-ended_at", "due", "pk")


def own_standings(member: access.Member) -> list["Standing"]:
    """Those with something left for this person to do."""
    own = assignments(member).filter(_given_to(member), ended_at=None)
    return [each for each in standings(member, own) if each.left]


def standings(member: access.Member, listed: Iterable[Assignment]) -> list["Standing"]:
    return [Standing(each, member.vocabulary) for each in listed]


def _given_to(member: access.Member) -> Q:
    writes, validates = (Q(locale__in=member.locale_ids(role)) for role in (Role.ANNOTATOR, Role.VALIDATOR))
    return (Q(user=member.user) | Q(user=None)) & (writes | (validates & Q(kind=Kind.ITEMS)))


def to_revise(user_id: int) -> Q:
    return Q(author=user_id, state__in=UNSENT)


def to_translate(user_id: int) -> Q:
    return Q(_holds(user_id, Role.ANNOTATOR), TRANSLATIONS | ~Q(author=user_id), state=State.IN_TRANSLATION)


def to_review(user_id: int) -> Q:
    unjudged = ~_claimed(user_id, Claim.Status.DONE)
    return Q(
        _holds(user_id, Role.VALIDATOR), ~written_by(user_id), unjudged, state=State.IN_REVIEW, disputed=False
    )


def skipped(user_id: int) -> Q:
    """They cannot take these again, though the review that was asked for is not done."""
    return Q(_claimed(user_id, Claim.Status.SKIPPED), state=State.IN_REVIEW)


def waiting_for(user_id: int | None) -> Q:
    """Items that wait for this person or, with None, for anyone."""
    return (
        to_revise(user_id) | to_translate(user_id) | to_review(user_id) if user_id else ~Q(state__in=SETTLED)
    )


def _undone(user_id: int | None) -> Q:
    """Handing a draft on to another author does not finish it."""
    if not user_id:
        return waiting_for(None)
    handed_on = Event.objects.filter(item=OuterRef("pk"), verb=Verb.REASSIGNED, data__former_author=user_id)
    return waiting_for(user_id) | Q(Exists(handed_on), state__in=UNSENT)


def _claimed(user_id: int, status: str) -> Exists:
    claims = validation_queries.claims(OuterRef("pk"), OuterRef("round"))
    return Exists(claims.filter(user=user_id, status=status))


def _holds(user_id: int, role: str) -> Exists:
    """Even if suspended: their work must then become overdue, and not count as done."""
    return Exists(Membership.objects.filter(user=user_id, role=role, locale=OuterRef("locale")))


@dataclass(frozen=True)
class Standing:
    assignment: Assignment
    # Those of one list share it.
    shared_vocabulary: Vocabulary | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.shared_vocabulary or Vocabulary(self.assignment.project_id)

    @cached_property
    def left(self) -> int:
        """An item counts once it is sent, and no longer if it is returned, rejected or withdrawn."""
        if self.assignment.ended_at and not self.assignment.cancelled:
            return 0
        return self._left(SENT, self.assignment.user_id)

    @property
    def is_settled(self) -> bool:
        """Whether it is done, and nothing can come back."""
        return not self._left((State.APPROVED,), None)

    @property
    def done(self) -> int:
        return self.assignment.count - self.left

    @property
    def status(self) -> str:
        if self.assignment.cancelled:
            return "cancelled"
        if not self.left:
            return "done"
        return "overdue" if self.assignment.due < timezone.now().date() else "open"

    @property
    def status_label(self) -> str:
        return str(STATUSES[self.status])

    @property
    def tone(self) -> str:
        return TONES[self.status]

    @property
    def bar(self) -> list[tuple[str, int]]:
        return [(State.APPROVED, self.done)]

    @property
    def url(self) -> str:
        return reverse("assignment", args=[self.assignment.project.slug, self.assignment.pk])

    @property
    def title(self) -> str:
        n = self.assignment.count
        if self.assignment.kind == Kind.SOURCES:
            words = ngettext("Write from %(n)d source", "Write from %(n)d sources", n)
        elif self.assignment.kind == Kind.ITEMS:
            words = ngettext("Finish %(n)d chosen item", "Finish %(n)d chosen items", n)
        elif self.assignment.project.item_kind.has_key:
            words = ngettext("Write %(n)d question", "Write %(n)d questions", n)
        else:
            words = ngettext("Write %(n)d prompt", "Write %(n)d prompts", n)
        return words % {"n": n}

    @property
    def terms(self) -> list[tuple[object, object]]:
        """What a new item must be like, as labels and values."""
        asked = self.assignment
        return [
            *([(_("Format"), dict(FORMAT_CHOICES)[asked.format])] if asked.format else []),
            *([(_("Text or image"), MODALITIES[asked.modality])] if asked.modality else []),
            *(self.vocabulary.labelled(asked.tags) if asked.tags else []),
        ]

    def items_left(self) -> QuerySet[Item]:
        """Whoever is shown them must first pass them through `access.items`."""
        return self.assignment.items.filter(_undone(self.assignment.user_id))

    def sources_left(self, states: tuple[str, ...] = SENT) -> QuerySet[Source]:
        """In their latest versions. One that is set aside or removed asks for nothing more."""
        given = self.assignment.sources.values_list(Coalesce("first_version", "pk"))
        written = self._written(states).exclude(source=None)
        used = written.values_list(Coalesce("source__first_version", "source"))
        versions = Source.objects.filter(Q(pk__in=given) | Q(first_version__in=given), retired=False)
        wanted = versions.exclude(relevance=Source.Relevance.REJECTED)
        return wanted.alias(first=Coalesce("first_version", "pk")).exclude(first__in=used).order_by("pk")

    def _left(self, states: tuple[str, ...], user_id: int | None) -> int:
        if self.assignment.kind == Kind.ITEMS:
            return self.assignment.items.filter(_undone(user_id)).count()
        if self.assignment.kind == Kind.SOURCES:
            return self.sources_left(states).count()
        return max(self.assignment.count - self._written(states).count(), 0)

    def _written(self, states: tuple[str, ...]) -> QuerySet[Item]:
        """Those that fit, and were first sent after the assignment was given."""
        asked = self.assignment
        first = Revision.objects.filter(item=OuterRef("pk"), number=1, created_at__gte=asked.created_at)
        items = Item.objects.filter(
            Exists(first),
            Q(author=asked.user_id) if asked.user_id else Q(),
            Q(format=asked.format) if asked.format else Q(),
            Q(has_image=asked.modality == "image") if asked.modality else Q(),
            locale=asked.locale_id,
            state__in=states,
            state_since__gte=asked.created_at,
            original=None,
            copy_of=None,
            imported_as_approved=False,
        ).exclude(phase=Phase.PILOT)
        for axis, code in asked.tags.items():
            # Its term may have been merged into another since.
            term = self.vocabulary.meant(axis, code)
            items = tagged(items, axis, term.code if term else code)
        return items
