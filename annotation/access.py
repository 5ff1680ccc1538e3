"""The one door for reads. What a person may not reach does not exist for them: 404."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation.families.knowing import NOT_ONLY_ASKED_FOR, family_of, in_families, outer_family, worked_on_by
from annotation.models import (
    Contribution,
    Image,
    Item,
    Job,
    Locale,
    Membership,
    Phase,
    Project,
    Reveal,
    Revision,
    Role,
    Source,
    User,
)
from annotation.models.items import Seal
from annotation.models.reuse import built_once
from annotation.people.licensing import settled_licences
from annotation.projects.terms import Vocabulary

ACTIVE = Membership.Status.ACTIVE
BLIND_ROLES = (Role.VALIDATOR, Role.RATER)


@dataclass(frozen=True)
class Member:
    """A person's roles in one project. Suspended ones are left out."""

    user: User
    project: Project
    memberships: tuple[Membership, ...]
    # Set by `as_overseer`, so that a lead's other roles do not widen what they oversee.
    only_led: bool = False

    def has(self, *roles: str) -> bool:
        return any(m.role in roles and m.status == ACTIVE for m in self.memberships)

    def locale_ids(self, role: str) -> list[int]:
        held = (m for m in self.memberships if m.role == role and m.status == ACTIVE)
        return [m.locale_id for m in held if m.locale_id]

    def require(self, *roles: str) -> "Member":
        if not self.has(*roles):
            names = " / ".join(str(Role(role).label) for role in roles)
            raise PermissionDenied(_("This needs the role of %(roles)s.") % {"roles": names})
        return self

    @property
    def is_former(self) -> bool:
        return not self.memberships

    @property
    def is_admin(self) -> bool:
        return self.has(Role.ADMIN)

    @property
    def is_validator(self) -> bool:
        return self.has(Role.VALIDATOR)

    @property
    def browses_all(self) -> bool:
        return self.has(Role.ADMIN, Role.ANALYST)

    @property
    def is_lead(self) -> bool:
        return self.has(Role.LEAD)

    @property
    def oversees(self) -> bool:
        """Whether they follow the progress and quality of some locales, or of all."""
        return self.browses_all or self.is_lead

    def as_overseer(self) -> "Member":
        """The same person, whose `locales` are those that they oversee."""
        self.require(Role.ADMIN, Role.ANALYST, Role.LEAD)
        return self if self.browses_all else replace(self, only_led=True)

    @property
    def manages(self) -> bool:
        """Whether they direct the people of some locales, or of all."""
        return self.is_admin or self.is_lead

    def require_manager(self, *locale_ids: int | None) -> "Member":
        """An admin, or the lead of each of these locales. None stands for the whole project."""
        if not all(map(self.require(Role.ADMIN, Role.LEAD).manages_in, locale_ids)):
            raise PermissionDenied(_("This goes beyond the countries that you lead. Ask an admin."))
        return self

    def manages_in(self, locale_id: int | None) -> bool:
        return self.is_admin or locale_id in self.locale_ids(Role.LEAD)

    def managed(self, locale_field: str = "locale") -> Q:
        return Q() if self.is_admin else Q(**{f"{locale_field}__in": self.locale_ids(Role.LEAD)})

    def managed_locales(self) -> QuerySet[Locale]:
        return self.project.locales.filter(self.managed("pk"))

    @property
    def open_locale_ids(self) -> list[int]:
        """Where a lead reads other people's items and sources: not in a country whose keys they are asked.

        The languages of one country share their sources, and a passage can give a key away.
        """
        asked = [m.locale for m in self.memberships if m.role in BLIND_ROLES]
        countries = {at.country for at in asked if at and at.country}
        led = (m.locale for m in self.memberships if m.role == Role.LEAD and m.status == ACTIVE and m.locale)
        # A rater with no locale is asked about every one.
        return (
            [] if None in asked else [at.pk for at in led if at not in asked and at.country not in countries]
        )

    @property
    def answers_blind(self) -> bool:
        """Whether keys must be kept from this person, who may yet be asked for them."""
        if self.browses_all:
            return sealed_from(self).exists()
        return any(m.role in BLIND_ROLES for m in self.memberships)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.project.pk)

    @cached_property
    def licence_settled(self) -> bool:
        """Whether they agreed to the licence of contributions, or an admin waived that."""
        return settled_licences(self.project.pk).filter(user=self.user).exists()

    @cached_property
    def sealed_source_ids(self) -> frozenset[int]:
        return frozenset(sealed_sources(self).values_list("pk", flat=True) if self.has(Role.ANALYST) else ())

    @property
    def writing_locale_ids(self) -> list[int]:
        """Trainees write too, once the licence is settled: their questions are the pilot."""
        writing = (m for m in self.memberships if m.role == Role.ANNOTATOR)
        return [m.locale_id for m in writing if m.locale_id and (m.status == ACTIVE or self.licence_settled)]

    @property
    def can_write(self) -> bool:
        return self.is_admin or bool(self.writing_locale_ids)

    def require_writer(self) -> "Member":
        if self.can_write:
            return self
        if any(m.role == Role.ANNOTATOR for m in self.memberships):
            raise PermissionDenied(_("Before you write, agree to the licence under “Your training”."))
        return self.require(Role.ANNOTATOR, Role.ADMIN)

    def writes_in(self, locale_id: int) -> bool:
        return self.is_admin or locale_id in self.writing_locale_ids

    def writing_locales(self) -> QuerySet[Locale]:
        locales = self.project.locales.all()
        return locales if self.is_admin else locales.filter(pk__in=self.writing_locale_ids)

    def writes_from(self, source: Source) -> QuerySet[Locale]:
        """The locales for which this person may use a source, its own first."""
        shared = self.writing_locales().filter(pk__in=source.locale.siblings())
        return shared.order_by(Case(When(pk=source.locale_id, then=0), default=1), "language")

    @property
    def can_collect(self) -> bool:
        return self.can_write or bool(self.open_locale_ids)

    def require_collector(self) -> "Member":
        return self if self.open_locale_ids else self.require_writer()

    def collecting_locales(self) -> QuerySet[Locale]:
        """Those to which this person may add a source."""
        return self.writing_locales() | self.project.locales.filter(pk__in=self.open_locale_ids)

    def source_locales(self) -> QuerySet[Locale]:
        """Those that they write for, and the others of the same countries."""
        own = self.writing_locales()
        return self.project.locales.filter(
            Q(pk__in=own) | Q(country__in=own.exclude(country="").values("country"))
        )

    def locales(self) -> QuerySet[Locale]:
        """The locales that this person works on."""
        return self.project.locales.filter(self.in_reach("pk"))

    def in_reach(self, locale_field: str = "locale") -> Q:
        locale_ids = self.locale_ids(Role.LEAD) if self.only_led else [m.locale_id for m in self.memberships]
        return Q() if None in locale_ids else Q(**{f"{locale_field}__in": locale_ids})


def _memberships(actor: User | int) -> QuerySet[Membership]:
    held = Membership.objects.filter(user=actor, user__is_active=True)
    return held.exclude(status=Membership.Status.SUSPENDED)


@built_once
def _memberships_in(user_id: int, project: int | str, lock: bool) -> QuerySet[Membership]:
    named = Q(project__slug=project) if isinstance(project, str) else Q(project=project)
    held = _memberships(user_id).filter(named).select_related("project", "locale")
    return held.select_related("user").select_for_update(no_key=True, of=("user",)) if lock else held


def get_member(actor: User, project: int | str, *, lock: bool = False) -> Member:
    """`project` is an id or a slug. With `lock`, this person's transactions take turns."""
    memberships = tuple(_memberships_in(actor.pk, project, lock))
    if not memberships:
        raise Http404
    return Member(actor, memberships[0].project, memberships)


def enter(actor: User, slug: str) -> Member:
    return get_member(actor, slug)


def require_admin(actor: User, project_id: int) -> Member:
    return get_member(actor, project_id).require(Role.ADMIN)


def require_writer(actor: User, locale: Locale) -> Member:
    member = get_member(actor, locale.project_id).require_writer()
    if not member.writes_in(locale.pk):
        raise PermissionDenied(_("You do not write for %(locale)s.") % {"locale": locale})
    return member


def require_collector(actor: User, locale: Locale) -> Member:
    member = get_member(actor, locale.project_id)
    return member if locale.pk in member.open_locale_ids else require_writer(actor, locale)


def require_source_writer(actor: User, source: Source) -> Member:
    member = get_member(actor, source.locale.project_id)
    return member if member.writes_from(source).exists() else require_collector(actor, source.locale)


def projects(actor: User) -> QuerySet[Project]:
    return Project.objects.filter(pk__in=_memberships(actor).values("project")).order_by("name", "pk")


def known_to(actor: User) -> Q:
    """Items whose key this person already knows: they wrote, edited or answered them."""
    contributed = Contribution.objects.filter(user=actor).values("item")
    revealed = Reveal.objects.filter(user=actor).values("item")
    # A copy of a gold item only bears its author's name.
    return Q(NOT_ONLY_ASKED_FOR, author=actor, copy_of=None) | Q(pk__in=contributed) | Q(pk__in=revealed)


def sealed_from(member: Member) -> QuerySet[Item]:
    """Items that this analyst may yet be asked to answer blind, in all their languages."""
    if not member.has(Role.ANALYST):
        return Item.objects.none()
    seals = Seal.objects.annotate(family=family_of("item"))
    answered = seals.filter(opened_for=member.user).values("family")
    own = Exists(outer_family("item").filter(worked_on_by(member.user)))
    closed = (
        seals.filter(~own, item__project=member.project).exclude(family__in=answered).values_list("family")
    )
    # With OR, PostgreSQL would go through every item.
    translations = Item.objects.filter(original__in=closed).values_list("pk")
    return Item.objects.filter(pk__in=closed.union(translations, all=True))


def sealed_sources(member: Member) -> QuerySet[Source]:
    """Those of the items that are sealed from this analyst. A passage or an address can give a key away."""
    if not member.has(Role.ANALYST):
        return Source.objects.none()
    sent = Revision.objects.filter(item__in=sealed_from(member)).values("source")
    own = Source.objects.filter(pk__in=sent)
    # Every version of a corrected source, and every copy of a passage.
    firsts, texts = own.values_list(Coalesce("first_version", "pk")), own.exclude(passage="")
    same = (
        Q(pk__in=firsts)
        | Q(first_version__in=firsts)
        | Q(passage__in=texts.values("passage"))
        | Q(digest__in=texts.values("digest"))
    )
    return Source.objects.filter(same, locale__project=member.project).exclude(added_by=member.user)


def shown_phase(member: Member, item: Item) -> Phase:
    """Only analysts and admins can tell a gold item from any other."""
    return Phase.MAIN if item.phase == Phase.GOLD and not member.browses_all else Phase(item.phase)


def in_phase(member: Member, phase: str) -> Q:
    """Items whose `shown_phase` is this one."""
    if member.browses_all or phase == Phase.PILOT:
        return Q(phase=phase)
    return Q(phase__in=[Phase.MAIN, Phase.GOLD] if phase == Phase.MAIN else [])


def _asked_of(member: Member) -> QuerySet[Item]:
    """The items of the locales in which a lead validates or rates."""
    return Item.objects.filter(locale__in=[m.locale_id for m in member.memberships if m.role in BLIND_ROLES])


def _open_to_lead(member: Member) -> Q:
    """Never gold, with which a lead could coach their validators."""
    gold = Item.objects.filter(project=member.project, phase=Phase.GOLD).values("pk")
    asked = _asked_of(member)
    shared = asked.exclude(source=None).values("source")
    hidden = in_families(gold) | in_families(asked.values_list(family_of())) | Q(source__in=shared)
    return Q(~hidden, locale__in=member.open_locale_ids)


def items(member: Member) -> QuerySet[Item]:
    """The items that a person may read, keys included."""
    everything = Item.objects.filter(project=member.project)
    if not member.browses_all:
        known = member.in_reach() & known_to(member.user)
        return everything.filter(known | _open_to_lead(member) if member.open_locale_ids else known)
    return everything.exclude(pk__in=sealed_from(member)) if member.has(Role.ANALYST) else everything


def item(actor: User, public_id: str) -> tuple[Member, Item]:
    found = get_object_or_404(Item.objects.select_related("locale", "project"), public_id=public_id)
    member = get_member(actor, found.project_id)
    if not items(member).filter(pk=found.pk).exists():
        if member.browses_all:
            raise PermissionDenied(_("This is in an open spot check. It opens once it is checked."))
        raise Http404
    return member, found


def shown_extra(member: Member, item: Item) -> dict[str, str]:
    """Its extra columns may name people, or hold a passage that gives away the key of a sealed item."""
    may_read = member.browses_all or item.author_id == member.user.pk
    return item.draft.extra if may_read and item.source_id not in member.sealed_source_ids else {}


def note_reveals(actor: User, shown: Iterable[Item]) -> None:
    """Call when keys are shown, so that a later blind answer is not counted as a first exposure."""
    others = {item.pk for item in shown if item.author_id != actor.pk or item.is_only_asked_for}
    known = Reveal.objects.filter(user=actor, item__in=others).values_list("item", flat=True)
    fresh = [Reveal(item_id=pk, user=actor) for pk in sorted(others - set(known))]
    Reveal.objects.bulk_create(fresh, ignore_conflicts=True)


def sources(member: Member) -> QuerySet[Source]:
    """Validators are left out: a passage can give away the key of an item that they will answer."""
    everything = Source.objects.filter(locale__project=member.project).select_related("locale", "image")
    if member.browses_all:
        return everything.exclude(pk__in=sealed_sources(member))
    readable = Q(locale__in=member.source_locales())
    if member.open_locale_ids:
        # A translation into the locale that they validate has its original's source.
        shared = (
            _asked_of(member).exclude(source=None).values_list(Coalesce("source__first_version", "source"))
        )
        readable |= Q(~Q(pk__in=shared), ~Q(first_version__in=shared), locale__in=member.open_locale_ids)
    return everything.filter(readable)


def source(actor: User, public_id: str) -> tuple[Member, Source]:
    found = get_object_or_404(Source.objects.select_related("locale"), public_id=public_id)
    member = get_member(actor, found.locale.project_id)
    if found.pk in member.sealed_source_ids:
        raise PermissionDenied(_("An item from this source is in an open spot check. Finish that first."))
    return member, get_object_or_404(sources(member), pk=found.pk)


def image(actor: User, sha256: str) -> Image:
    memberships = _memberships(actor)
    locales = memberships.exclude(locale=None).values("locale")
    # A translation shows its original's picture, which another locale collected.
    showing = Item.objects.filter(
        Q(locale__in=locales) | Q(translations__locale__in=locales), source=OuterRef("pk")
    )
    country = memberships.filter(
        project=OuterRef("locale__project"), locale__country=OuterRef("locale__country")
    ).exclude(locale__country="")
    own_locale = Q(locale__in=locales) | Q(Exists(showing)) | Q(Exists(country))
    whole_project = Q(locale__project__in=memberships.filter(locale=None).values("project"))
    reachable = Source.objects.filter(own_locale | whole_project, image__sha256=sha256)
    return get_object_or_404(Image, pk__in=reachable.values("image"))


def jobs(member: Member) -> QuerySet[Job]:
    everything = Job.objects.filter(project=member.project).select_related("created_by").order_by("-pk")
    return everything if member.is_admin else everything.filter(created_by=member.user)


def open_job(member: Member, kind: str, **params: Any) -> Job | None:
    """The latest of this kind and with these parameters, while it is under way or if it failed."""
    latest = (
        jobs(member).filter(kind=kind, **{f"params__{name}": each for name, each in params.items()}).first()
    )
    return latest if latest and latest.state != Job.State.DONE else None


def job(actor: User, pk: int) -> tuple[Member, Job]:
    member = get_member(actor, get_object_or_404(Job, pk=pk).project_id)
    return member, get_object_or_404(jobs(member), pk=pk)
