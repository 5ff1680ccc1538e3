"""Who writes the versions of a project's words, and which words have them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.announcements import announcements
from annotation.activity.events import record_event
from annotation.core import catalogues
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.models import GuidelineVersions, OnboardingPlan, Project, Term, User, Verb
from annotation.models.versions import Versioned
from annotation.projects.configuration import lock_project

SUBJECTS: dict[str, Callable[[access.Member], QuerySet[Any]]] = {
    "guidelines": lambda member: GuidelineVersions.objects.filter(project=member.project),
    "training": lambda member: OnboardingPlan.objects.filter(project=member.project),
    "criteria": lambda member: member.project.criteria.filter(retired=False),
    "axes": lambda member: member.project.axes.filter(retired=False),
    "terms": lambda member: Term.objects.filter(axis__project=member.project, retired=False),
    "announcements": announcements,
}
# A version may be this many times as long as its original may be.
GROWTH = 2


def languages_of(member: access.Member) -> dict[str, str]:
    """An admin writes any. A lead writes those of their locales, but not English, which everyone reads."""
    offered = catalogues.offered()
    if member.require_manager().is_admin:
        return offered
    led = {catalogues.nearest([locale.language]) for locale in member.managed_locales()}
    return {tag: name for tag, name in offered.items() if tag in led - {catalogues.ENGLISH}}


def require_language(member: access.Member, language: str) -> None:
    if language not in languages_of(member):
        raise PermissionDenied(_("This goes beyond the countries that you lead. Ask an admin."))


def written_fields(row: Versioned) -> Iterable[str]:
    return [name for name in row.VERSIONED if getattr(row, name)]


def longest(row: Versioned, name: str) -> int:
    holder = row.guideline if isinstance(row, GuidelineVersions) else row
    return GROWTH * (getattr(holder._meta.get_field(name), "max_length", None) or MAX_NOTE)


@transaction.atomic
def save_version(
    actor: User,
    project: Project,
    subject: str,
    pk: int,
    language: str,
    texts: Mapping[str, tuple[str, str]],
) -> None:
    """By field, the text and the fingerprint of the original that its writer saw. No text removes it."""
    member = access.get_member(actor, project.pk)
    require_language(member, language)
    lock_project(project)
    row = SUBJECTS[subject](member).get(pk=pk)
    own = row.versions.setdefault(language, {})
    for name, (text, seen) in texts.items():
        own.pop(name, None)
        if text := clean_text(name, text, longest(row, name)).strip():
            own[name] = {"text": text, "of": seen}
    row.save(update_fields=["versions"])
    record_event(actor, project, Verb.SETTING_SAVED, table=subject, row=pk, language=language)
