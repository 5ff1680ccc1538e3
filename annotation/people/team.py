"""Who belongs to a project, and in which roles."""

import unicodedata

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.models import AccessLink, Item, Locale, Membership, Project, Role, User, Verb
from annotation.models.base import fill
from annotation.models.projects import LOCAL_ROLES
from annotation.people import accounts
from annotation.projects.configuration import lock_project
from annotation.signals import membership_stopped


def memberships(member: access.Member) -> QuerySet[Membership]:
    managed = member.require_manager().project.memberships.filter(member.managed())
    everyone = managed.select_related("user", "locale", "project")
    # Trainees first, since they may need the admin; then the active; then the suspended.
    return everyone.order_by(
        Case(When(status="trainee", then=0), When(status="active", then=1), default=2), "user__username", "pk"
    )


def membership(member: access.Member, pk: int) -> Membership:
    return get_object_or_404(memberships(member), pk=pk)


def people(project: Project) -> QuerySet[User]:
    """Everyone who has or had a role."""
    return User.objects.filter(pk__in=project.memberships.values("user")).order_by("username")


def person(member: access.Member, pk: int) -> User:
    """A person's record exists only for admins, their leads and that person."""
    known = member.project.memberships.filter(member.managed()).values("user")
    return get_object_or_404(User.objects.filter(Q(pk__in=known) | Q(pk=member.user.pk)), pk=pk)


def sees_private(member: access.Member, user: User) -> bool:
    """Whether they may see this person's pay and eligibility, which a lead may not."""
    return member.is_admin or member.user == user


def directs(member: access.Member, user: User) -> bool:
    """A lead directs no lead, analyst or admin, and so cannot lift their own or a fellow's blindness."""
    if member.is_admin:
        return True
    roles = member.project.memberships.filter(user=user)
    wider = roles.filter(role__in=[Role.LEAD, Role.ANALYST, Role.ADMIN])
    return roles.filter(member.managed()).exists() and not wider.exists()


def require_director(actor: User, project: Project, user: User) -> access.Member:
    member = access.get_member(actor, project.pk).require_manager()
    if not directs(member, user):
        raise PermissionDenied(_("Only an admin can do that for this person."))
    return member


def grantable_roles(member: access.Member) -> list[Role]:
    return [role for role in member.project.roles if member.is_admin or role in LOCAL_ROLES]


def may_grant(member: access.Member, role: str, locale_id: int | None) -> bool:
    return member.manages_in(locale_id) and role in grantable_roles(member)


def _require_granter(member: access.Member, role: str, locale_id: int | None) -> None:
    if not member.require_manager().is_admin and role not in LOCAL_ROLES:
        raise PermissionDenied(_("A lead manages annotators and validators. Ask an admin for other roles."))
    member.require_manager(locale_id)


def person_named(project: Project, username: str, field: str = "user") -> User:
    if found := people(project).filter(username=User.normalize_username(username)).first():
        return found
    raise ValidationError({field: _("Nobody in the project has this username.")})


def first_status(project: Project, username: str, role: str) -> str:
    """Annotators and validators are trained first, unless they are already at work in the project."""
    at_work = project.memberships.filter(
        user__username=User.normalize_username(username), status=Membership.Status.ACTIVE
    )
    return (
        Membership.Status.TRAINEE
        if role in LOCAL_ROLES and not at_work.exists()
        else Membership.Status.ACTIVE
    )


def existing_account(username: str, name: str, email: str) -> User | None:
    """The account with this username, unless the name or email that was given shows another person."""
    if not (known := User.objects.filter(username=User.normalize_username(username)).first()):
        return None
    require_not_anonymised(known, "username")
    for given, stored in ((name, known.name), (email, known.email)):
        if given.strip() and _plain(given) != _plain(stored):
            # It says neither, since the account may belong to another project.
            message = _(
                "An account with another name or email has this username. For a new person, choose another "
                "username. To give that account the role, leave the name and email empty."
            )
            raise ValidationError({"username": message})
    return known


def _plain(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().split()


@transaction.atomic
def add_member(
    actor: User,
    project: Project,
    *,
    username: str,
    role: str,
    locale: Locale | None = None,
    status: str = Membership.Status.ACTIVE,
    name: str = "",
    email: str = "",
    link_seed: str = "",
) -> tuple[Membership, str]:
    """Give someone a role. For a new account, also returns the secret of its one-time link."""
    member = access.get_member(actor, project.pk)
    _require_granter(member, role, locale.pk if locale else None)
    lock_project(project)
    if locale and locale.project_id != project.pk:
        raise ValidationError({"locale": _("This country is not part of the project.")})
    known = existing_account(username, name, email)
    if known and not directs(member, known):
        message = _("This username is taken. Choose another, or ask an admin to give that account the role.")
        raise ValidationError({"username": message})
    user = known or accounts.create_user(username, name=name, email=email)
    if project.memberships.filter(user=user, role=role, locale=locale).exists():
        raise ValidationError({"role": _("This person already has that role.")})
    added = Membership(project=project, user=user)
    fill(added, {"role": role, "locale": locale, "status": status})
    added.save()
    record_event(actor, project, Verb.MEMBER_ADDED, user=user.pk, role=role, locale=locale and locale.code)
    if not known:
        return added, issue_link(member, user, link_seed)
    for link in AccessLink.objects.filter(user=user, lead__isnull=False).select_related("lead"):
        if link.lead and not _invitable_by_lead(link.lead).filter(pk=user.pk).exists():
            link.delete()
    return added, ""


@transaction.atomic
def set_member_status(actor: User, membership: Membership, status: str) -> Membership:
    member = require_director(actor, membership.project, membership.user)
    _require_granter(member, membership.role, membership.locale_id)
    # Without the lock, two admins can suspend each other at once.
    lock_project(membership.project)
    membership.refresh_from_db()
    if membership.status == status:
        return membership
    require_not_anonymised(membership.user, "status")
    fill(membership, {"status": status})
    membership.save(update_fields=["status"])
    if not membership.project.memberships.filter(role=Role.ADMIN, status=Membership.Status.ACTIVE).exists():
        raise ValidationError({"status": _("A project needs an active admin. Add another one first.")})
    if status != Membership.Status.ACTIVE:
        _free_work(membership)
    record_event(
        actor,
        membership.project,
        Verb.MEMBER_CHANGED,
        user=membership.user_id,
        role=membership.role,
        status=status,
    )
    return membership


@transaction.atomic
def issue_password_link(actor: User, membership: Membership) -> str:
    member = access.get_member(actor, membership.project_id).require_manager()
    if member.is_admin:
        require_whole_account(actor, membership.user)
    elif not invited(member).filter(pk=membership.user_id).exists():
        raise PermissionDenied(_("This account is in use, or reaches beyond your countries. Ask an admin."))
    require_not_anonymised(membership.user, "username")
    record_event(actor, membership.project, Verb.PASSWORD_LINK_MADE, user=membership.user_id)
    return issue_link(member, membership.user)


@transaction.atomic
def issue_pending_links(actor: User, project: Project, seed: str = "") -> dict[User, str]:
    """A new link for everyone who is `invited`. A double click repeats the seed, and so the links."""
    member = access.get_member(actor, project.pk).require_manager()
    lock_project(project)
    # With the actor in it, nobody can make again a link that someone else was given.
    made = {user: issue_link(member, user, seed and f"{actor.pk} {seed}") for user in invited(member)}
    for user in made:
        record_event(actor, project, Verb.PASSWORD_LINK_MADE, user=user.pk)
    return made


def issue_link(member: access.Member, user: User, seed: str = "") -> str:
    """It authorises nothing."""
    return accounts.issue_link(user, seed, None if member.is_admin else member.user)


def invited(member: access.Member) -> QuerySet[User]:
    """Those who have not chosen a password yet, and whose link this person may make."""
    held = member.project.memberships.filter(member.managed()).exclude(status=Membership.Status.SUSPENDED)
    waiting = User.objects.filter(pk__in=held.values("user"), password__startswith=UNUSABLE_PASSWORD_PREFIX)
    reach = _within_admins_reach if member.is_admin else _invitable_by_lead
    return (waiting & reach(member.user)).order_by("username")


def _invitable_by_lead(lead: User) -> QuerySet[User]:
    """Whoever has a link can enter the account, so it must hold no wider role, and no keys or pay."""
    led = lead.memberships.filter(role=Role.LEAD, status=Membership.Status.ACTIVE).values("locale")
    beyond = Membership.objects.exclude(role__in=LOCAL_ROLES, locale__in=led).values("user")
    unused = User.objects.filter(
        ~Exists(Item.objects.filter(author=OuterRef("pk"))), can_create_projects=False
    )
    return unused.exclude(pk__in=beyond)


def _within_admins_reach(admin: User) -> QuerySet[User]:
    administered = admin.memberships.filter(role=Role.ADMIN, status=Membership.Status.ACTIVE)
    elsewhere = Membership.objects.exclude(project__in=administered.values("project")).values("user")
    users = User.objects.exclude(pk__in=elsewhere)
    return users if admin.can_create_projects else users.filter(can_create_projects=False)


def require_not_anonymised(user: User, field: str) -> None:
    if not user.is_active:
        raise ValidationError({field: _("This account was anonymised, and cannot be used again.")})


def require_whole_account(actor: User, user: User) -> None:
    """Power over an account must grant nothing that the admin does not already hold."""
    if not _within_admins_reach(actor).filter(pk=user.pk).exists():
        raise PermissionDenied(_("This account reaches beyond your projects. Ask the server's operator."))


def _free_work(membership: Membership) -> None:
    if membership.role == Role.ANNOTATOR:
        held = Item.objects.filter(locale=membership.locale_id, translator=membership.user_id)
        # Waiting for an item's lock while holding the project's could deadlock with a verdict.
        free = held.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True)
        Item.objects.filter(pk__in=list(free)).update(translator=None)
    membership_stopped.send(Membership, membership=membership)
