"""Adding sources and deciding whether they are relevant. A source's URL is never fetched."""

import hashlib
import re
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.checks import search_words
from annotation.core import pictures
from annotation.core.errors import Conflict
from annotation.models import Locale, Source, State, User, Verb
from annotation.models.base import fill
from annotation.projects.locales import locale_with_code
from annotation.sources.images import CleanImage, store_upload

DETAILS = ("kind", "url", "licence", "credit")
Relevance = Source.Relevance


def kind_named(text: str) -> str:
    """The kind that a code, a label or a distinctive word of one names, or ""."""
    words = set(re.findall(r"[a-z]+", text.casefold()))
    kinds = {
        code: set(re.findall(r"[a-z]+", f"{code} {label}".casefold())) for code, label in Source.Kind.choices
    }
    fitting = [code for code in kinds if words <= kinds[code]]
    # A "blog" is not a dance blog.
    named = [code for code in fitting if not any(kinds[other] < kinds[code] for other in fitting)]
    return named[0] if len(named) == 1 else ""


def content_digest(image_path: str, passage: str) -> str:
    return hashlib.sha256(f"{image_path}\n{' '.join(passage.split())}".encode()).hexdigest()


def add_source(actor: User, locale: Locale, **content: Any) -> Source:
    return ensure_source(actor, locale, **content)[0]


def ensure_source(
    actor: User,
    locale: Locale,
    *,
    passage: str = "",
    image: IO[bytes] | CleanImage | None = None,
    **details: str,
) -> tuple[Source, bool]:
    """The source, and whether it is new: sending the very same one again returns the stored one."""
    member = access.require_collector(actor, locale)
    if not passage.strip() and not image:
        raise ValidationError({"passage": _("Paste a passage or add a picture.")})
    source = Source(locale=locale, added_by=actor)
    fill(source, {"passage": passage, **details})
    source.image = store_upload(image) if image else None
    source.digest = content_digest(source.image_path, source.passage)
    with transaction.atomic():
        # Without the lock, a double click stores the source twice.
        Locale.objects.select_for_update(no_key=True).get(pk=locale.pk)
        same = {name: getattr(source, name) for name in ("digest", "passage", *DETAILS)}
        if stored := locale.sources.filter(retired=False, **same).first():
            return stored, False
        source.save()
        record_event(actor, member.project, Verb.SOURCE_ADDED, source=source.public_id)
    return source, True


def lock_source(source: Source) -> Source:
    return Source.objects.select_for_update(no_key=True).get(pk=source.pk)


def require_in_use(source: Source) -> None:
    if source.retired:
        raise Conflict(_("This source has since been corrected or removed. Open its page to see which."))


@transaction.atomic
def decide_relevance(actor: User, source: Source, *, relevant: bool, reason: str = "") -> Source:
    member = access.require_source_writer(actor, source)
    source = lock_source(source)
    require_in_use(source)
    relevance = Relevance.ACCEPTED if relevant else Relevance.REJECTED
    if source.relevance == relevance:
        return source
    if not relevant and not reason.strip():
        raise ValidationError({"reason": _("Say in a few words why it is not relevant.")})
    written = source.items.filter(copy_of=None, original=None)
    if not relevant and written.exclude(state__in=[State.WITHDRAWN, State.REJECTED]).exists():
        raise Conflict(_("Items have been written from this source. Withdraw them first."))
    fill(source, {"relevance": relevance, "reason": "" if relevant else reason})
    source.save(update_fields=["relevance", "reason"])
    verb = Verb.SOURCE_ACCEPTED if relevant else Verb.SOURCE_REJECTED
    record_event(actor, member.project, verb, source=source.public_id, reason=source.reason)
    return source


@transaction.atomic
def change_source(actor: User, source: Source, **details: str) -> Source:
    """Correct the kind, address, licence or credit, in every version with the same picture and details."""
    member = access.require_source_writer(actor, source)
    source = lock_source(source)
    if changed := {
        name: details[name] for name in DETAILS if details.get(name) not in (None, getattr(source, name))
    }:
        alike = {name: getattr(source, name) for name in ("image_id", *DETAILS)}
        for version in (source, *source.versions().filter(**alike).exclude(pk=source.pk)):
            fill(version, changed)
            version.save(update_fields=list(changed))
        record_event(
            actor, member.project, Verb.SOURCE_CHANGED, source=source.public_id, fields=sorted(changed)
        )
    return source


def earlier_copy(source: Source) -> Source | None:
    """An older source of the same country with this passage or picture, at any size."""
    older = Source.objects.filter(
        locale__in=source.locale.siblings(), pk__lt=source.pk, retired=False
    ).order_by("pk")
    if not source.image:
        return older.filter(digest=source.digest).first()
    pictured = list(older.exclude(image=None).values_list("pk", "image__likeness"))
    found = pictures.closest(bytes(source.image.likeness), [bytes(likeness) for _pk, likeness in pictured])
    return None if found is None else older.get(pk=pictured[found][0])


def matching(member: access.Member, locale_code: str = "", words: str = "") -> QuerySet[Source]:
    found = access.sources(member).filter(retired=False)
    if locale_code:
        found = found.filter(locale=locale_with_code(member.project.locales.all(), locale_code))
    return found.filter(*(Q(search__contains=word) for word in search_words(words)))
