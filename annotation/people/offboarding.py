"""When someone leaves: handing their unfinished questions on, and anonymising them."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.activity.notices import notify
from annotation.models import (
    AccessLink,
    Contribution,
    Eligibility,
    Item,
    Membership,
    Notice,
    Phase,
    Project,
    Role,
    State,
    StepRecord,
    User,
    Verb,
)
from annotation.models.people import Authenticator
from annotation.people import team
from annotation.signals import post_anonymise, pre_anonymise

SUSPENDED = Membership.Status.SUSPENDED


def finishers() -> QuerySet[Membership]:
    """For a subquery: the roles in which the outer item's author may still finish it."""
    writes = Q(role=Role.ADMIN) | Q(role=Role.ANNOTATOR, locale=OuterRef("locale"))
    roles = Membership.objects.filter(writes, project=OuterRef("project"), user=OuterRef("author"))
    return roles.exclude(status=SUSPENDED)


def stranded(project: Project, user: User) -> QuerySet[Item]:
    """Drafts and returned questions that their author may no longer finish."""
    unfinished = [State.DRAFT, State.CHANGES_REQUESTED]
    return project.items.filter(~Exists(finishers()), author=user, phase=Phase.MAIN, state__in=unfinished)


def heirs(member: access.Member, user: User) -> QuerySet[User]:
    """Who could take some of them over."""
    waiting = stranded(member.project, user).filter(member.managed())
    writers = _writers(member.project).filter(locale__in=waiting.values("locale"))
    return User.objects.filter(pk__in=writers.values("user")).order_by("username")


@transaction.atomic
def reassign_drafts(actor: User, project: Project, user: User, to: User) -> int:
    """Those of the countries that `to` writes for. `to` becomes their author, and is paid on approval."""
    member = access.get_member(actor, project.pk).require_manager()
    locales = _writers(project).filter(member.managed(), user=to).values("locale")
    if not locales.exists():
        raise ValidationError({"to": _("Choose an active annotator.")})
    waiting = stranded(project, user).filter(locale__in=locales).order_by("pk")
    items = list(waiting.select_for_update(no_key=True, of=("self",)))
    for item in items:
        Item.objects.filter(pk=item.pk).update(author=to, version=F("version") + 1)
        # They wrote it, so they must never review it.
        Contribution.objects.get_or_create(item=item, user=user)
        record_event(actor, item, Verb.REASSIGNED, user=to.pk, former_author=user.pk)
    if items:
        notify(project.pk, [to.pk], Notice.Kind.REASSIGNED, reverse("home", args=[project.slug]))
    return len(items)


@transaction.atomic
def anonymise(actor: User, project: Project, user: User, username: str, write_off: bool = False) -> User:
    """For good, and in every project, so `username` must confirm who is meant.

    Items, verdicts and the ledger stay, under the pseudonym. It is refused while they are owed anything,
    unless `write_off` gives that up.
    """
    access.require_admin(actor, project.pk)
    team.require_whole_account(actor, user)
    if user == actor:
        raise ValidationError(_("Ask another admin to anonymise you."))
    user.refresh_from_db()
    if not user.is_active:
        return user
    if User.normalize_username(username) != user.username:
        raise ValidationError({"username": _("This is not their username.")})
    for membership in user.memberships.order_by("project", "pk"):
        team.set_member_status(actor, membership, SUSPENDED)
    pre_anonymise.send(User, actor=actor, user=user, write_off=write_off)
    _erase(user)
    for each in Project.objects.filter(pk__in=user.memberships.values("project")):
        record_event(actor, each, Verb.PERSON_ANONYMISED, user=user.pk)
    return user


def _writers(project: Project) -> QuerySet[Membership]:
    return project.memberships.filter(role=Role.ANNOTATOR, status=Membership.Status.ACTIVE)


def _erase(user: User) -> None:
    user.username, user.name, user.email, user.credit_name = f"former-{user.pseudonym}", "", "", ""
    user.is_active = user.daily_email = user.can_create_projects = False
    user.last_login, user.language = None, ""
    user.set_unusable_password()
    user.save()
    for rows in (user.tokens, user.notices, AccessLink.objects, Authenticator.objects, Eligibility.objects):
        rows.filter(user=user).delete()
    # The licence that they agreed to is kept: the published questions rest on it.
    StepRecord.objects.filter(user=user, waived=True).update(detail="")
    post_anonymise.send(User, user=user)
