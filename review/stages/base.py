"""What a kind of review must say about itself to run on the claim mechanism."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.core.kinds import Kind
from annotation.families.knowing import outer_family, worked_on_by
from annotation.items.lineage import in_outer_lineage
from annotation.models import Item, Membership, Project, User
from annotation.models.lookups import unindexed
from annotation.models.reuse import Clock
from review.models import Claim, Decision, Verdict


@dataclass(frozen=True)
class Seat:
    revision_id: int
    subject: str
    number: int


@dataclass(frozen=True)
class DecisionLabels:
    """A decision's button, and what is said once it is stored."""

    button: StrOrPromise
    done: StrOrPromise


class Stage(ABC):
    name: str
    label: StrOrPromise
    # The words on the button that takes the next item.
    invitation: StrOrPromise
    roles: tuple[str, ...]
    # What a verdict is paid as.
    activity: str
    # Whether the reviewer must answer before they see the key. With no key, they confirm points instead.
    blind = True
    # Whether the answer earns them the key and the passage. Only a stage without decisions can say no.
    shows_key = True
    # Whether the reviewer can propose a fix and confirm the difficulty.
    edits = False
    # Shown above the verdict form, with `briefing` as its context.
    briefing_template = ""
    # Shown below the question, where `applies_fix`.
    evidence_template = ""
    # The route of a screen of its own, for a stage that asks for neither an answer nor a verdict.
    screen = ""
    # With none, the blind answer ends the claim.
    decisions: dict[str, DecisionLabels] = {
        Decision.REJECT: DecisionLabels(_("Reject"), _("Rejected.")),
        Decision.REVISE: DecisionLabels(_("Ask for changes"), _("Changes requested.")),
        Decision.APPROVE: DecisionLabels(_("Approve"), _("Approved.")),
    }

    def invitation_in(self, project: Project) -> StrOrPromise:
        return self.invitation

    @property
    def skippable(self) -> bool:
        return bool(self.decisions)

    def suits(self, kind: Kind) -> bool:
        """A stage that wants nothing but a blind answer needs a key."""
        return kind.has_key or not self.blind or bool(self.decisions)

    def applies_fix(self, claim: Claim) -> bool:
        """Whether `settle` itself applies an agreed fix, and acts on a fault of a whole family."""
        return False

    def shows_passage(self, claim: Claim) -> bool:
        """Whether the passage comes before the blind answer, as part of the question."""
        return claim.revision.item.project.passage_in_question

    def decisions_on(self, item: Item) -> dict[str, DecisionLabels]:
        """Those that its screen offers."""
        return self.decisions

    def admit(self, member: access.Member) -> access.Member:
        return member.require(*self.roles)

    def waiting(self, member: access.Member) -> int:
        return self.candidates(member).count()

    def lock_next(self, member: access.Member, passed: list[int]) -> Item | None:
        """The first candidate that is not in `passed`, and that nobody else is taking right now."""
        return next(iter(first_free(self.candidates(member), passed)), None)

    def slip_in(self, member: access.Member) -> Item | None:
        """An item to offer ahead of the candidates."""
        return None

    def after_answer(self, claim: Claim, item: Item) -> None:
        """Called under the item's lock, once the blind answer is stored."""
        return

    def after_skip(self, claim: Claim, item: Item) -> None:
        """Called under the item's lock, once the seat is free again."""
        return

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        """What the reviewer needs besides the item, once they may see its key. It can be sent as JSON."""
        return {}

    def result_url(self, claim: Claim) -> str:
        """The page to show after the claim's verdict, where that finished something."""
        return ""

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        """Items that wait at this stage, and that nobody on the team may take."""
        return Item.objects.none()

    def secret_claims(self, project: Project) -> QuerySet[Claim]:
        """Those that an analyst must not read, since they may be asked for the next verdict."""
        return Claim.objects.none()

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        """Act on a verdict just stored, under the item's lock, and record its event."""
        raise NotImplementedError("A stage with decisions must settle them.")

    @abstractmethod
    def candidates(self, member: access.Member) -> QuerySet[Item]:
        """Items with a free seat that this person may take, in the order to offer them."""

    @abstractmethod
    def seats(self, member: access.Member, item: Item) -> Iterable[Seat]:
        """The seats, taken or not, of a candidate whose lock is held."""

    @abstractmethod
    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        """Whether the claim's review is still wanted, and from this person."""

    @abstractmethod
    def why_empty(self, member: access.Member) -> str:
        """Why there is nothing for this person to review, in plain words."""


def first_free(queue: QuerySet[Item], passed: list[int]) -> QuerySet[Item]:
    ordered = queue if queue.ordered else queue.order_by("pk")
    left = ordered.exclude(pk__in=passed) if passed else ordered
    return left.select_for_update(skip_locked=True, no_key=True, of=("self",))[:1]


def held() -> Q:
    """Claims that keep their seat from others."""
    return Q(status=Claim.Status.DONE) | leased()


def leased() -> Q:
    return Q(status=Claim.Status.LIVE, expires_at__gt=Clock())


def claimed_by(user: int | OuterRef) -> Q:
    """For claims on one item. By its index, SQLite would go through all of that person's claims."""
    return Q(unindexed("user", user))


def written_by(user: User | int) -> Q:
    """Nobody reviews an item that they wrote, translated or edited, in any of its languages."""
    return Q(Exists(outer_family().filter(worked_on_by(user))))


def judged_by(user: User, *stages: str) -> Exists:
    """Items on which this person has given a verdict at one of these stages, in any language."""
    # From the family to its claims. The other way round, PostgreSQL reads every claim for each item.
    own = verdict_claims(*stages).filter(claimed_by(user.pk), revision__item=OuterRef("pk"))
    return Exists(outer_family().filter(Exists(own)))


def family_verdicts(*stages: str) -> QuerySet[Claim]:
    """As the `barred` claims of `someone_eligible`: the counterpart of `judged_by`."""
    return verdict_claims(*stages).filter(revision__item__in=outer_family(depth=3))


def verdict_claims(*stages: str) -> QuerySet[Claim]:
    return Claim.objects.filter(stage__in=stages, status=Claim.Status.DONE)


def being_reviewed(stage: str) -> Exists:
    return Exists(Claim.objects.filter(leased(), in_outer_lineage(), stage=stage))


def skipped_last(items: QuerySet[Item], user: User, stage: str, *order: Any) -> QuerySet[Item]:
    """For stages whose items must all be done in the end: skipping one only puts it off."""
    skips = Claim.objects.filter(
        revision__item=OuterRef("pk"), user=user, stage=stage, status=Claim.Status.SKIPPED
    )
    ordered = items.alias(skipped=Subquery(skips.order_by("-pk").values("pk")[:1]))
    return ordered.order_by(F("skipped").asc(nulls_first=True), *order)


def outer_item(field: str = "pk") -> OuterRef:
    """The item's field, as seen from the `barred` claims of `someone_eligible`."""
    return OuterRef(OuterRef(field))


def someone_eligible(role: str, barred: QuerySet[Claim] | None = None, *, local: bool = False) -> Exists:
    """Items that someone in this role may review."""
    return Exists(eligible(role, barred, local=local))


def eligible(
    role: str, barred: QuerySet[Claim] | None = None, *, local: bool = False
) -> QuerySet[Membership]:
    """For a subquery: who may review the outer item. A person's claim in `barred` rules them out."""
    members = Membership.objects.filter(
        ~Exists(outer_family(depth=2).filter(worked_on_by(OuterRef("user")))),
        Q(locale=OuterRef("locale")) if local else Q(project=OuterRef("project")),
        role=role,
        status=Membership.Status.ACTIVE,
        user__is_active=True,
    )
    if barred is not None:
        members = members.filter(~Exists(barred.filter(claimed_by(OuterRef("user")))))
    return members
