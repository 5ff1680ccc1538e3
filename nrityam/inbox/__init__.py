"""What waits for an admin or a lead. To list something more, add a `Kind` to `KINDS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.models import Locale
from nrityam.inbox import money_and_jobs, people, work
from nrityam.inbox.scope import Entry, Scope


@dataclass(frozen=True)
class Kind:
    code: str
    title: StrOrPromise
    find: Callable[[Scope], Iterable[Entry]]
    # Otherwise it is about the whole project, and is left out of an inbox for some locales.
    local: bool = True
    for_leads: bool = True


@dataclass(frozen=True)
class Section:
    kind: Kind
    entries: list[Entry]


# The most pressing first.
KINDS = [
    Kind("unstaffed", _("Work that nobody may take"), work.unstaffed),
    Kind("author_left", _("Work whose author has left"), work.author_left),
    Kind("overdue", _("Overdue assignments"), work.overdue),
    Kind("trainee", _("Trainees who need you"), people.stuck_trainees),
    Kind("failed_jobs", _("Failed jobs"), money_and_jobs.failed_jobs, local=False),
    Kind("unpaid_period", _("Unpaid periods"), money_and_jobs.unpaid_periods, local=False),
    Kind("unpriced", _("Work with no rate"), money_and_jobs.unpriced_work, local=False),
    Kind("quiet", _("People gone quiet"), people.gone_quiet),
    Kind("invitation", _("Invitations never used"), people.unused_invitations),
    Kind("held_back", _("Held back from releases"), work.held_back, for_leads=False),
]


def inbox(member: access.Member, locales: list[Locale] | None = None) -> list[Section]:
    """For these locales, or for all that this person manages. Empty sections are left out."""
    member.require_manager(*(locale.pk for locale in locales or []))
    scope = Scope(member, locales if member.is_admin else locales or list(member.managed_locales()))
    kinds = [
        kind for kind in KINDS if (kind.local or scope.only is None) and (kind.for_leads or member.is_admin)
    ]
    sections = (Section(kind, list(kind.find(scope))) for kind in kinds)
    return [section for section in sections if section.entries]
