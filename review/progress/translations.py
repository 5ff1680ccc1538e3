"""How far the translations into each language have come."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation import access
from annotation.families.queries import STANDINGS, TRANSLATIONS
from annotation.models import Item, Locale


@dataclass(frozen=True)
class Language:
    locale: Locale
    # By each name in `STANDINGS`.
    counts: dict[str, int]


def languages(member: access.Member, source: Locale | None = None) -> list[Language]:
    """Those into which something is asked for, from every locale or from one."""
    project, overseen = member.project, member.as_overseer().locales()
    items = Item.objects.filter(TRANSLATIONS, Q(original__locale=source) if source else Q(), project=project)
    columns = {name: Count("pk", filter=each.test) for name, each in STANDINGS.items()}
    rows = items.values_list("locale").annotate(**columns)
    found = {locale: dict(zip(columns, counts, strict=True)) for locale, *counts in rows}
    locales = sorted(overseen.filter(pk__in=found), key=lambda at: (at.language_name, at.code))
    return [Language(locale, found[locale.pk]) for locale in locales if found[locale.pk]["asked"]]
