"""Finding or making the source of each imported row, and keeping the ids that a file brings."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from annotation.core.records import SourceInfo
from annotation.files.limits import MAX_FIELD_LENGTH
from annotation.importing.preparing import Entry
from annotation.models import Source, User
from annotation.models.base import ID_PATTERN, new_public_id
from annotation.models.bulk_insert import Values, insert_rows
from annotation.sources.collecting import DETAILS, content_digest, kind_named

Identity = tuple[object, ...]
Relevance = Source.Relevance
SAME = ("locale_id", "digest", "passage", *DETAILS)
# Neighbouring rows often share a source.
_digest = functools.lru_cache(8)(content_digest)


def free_ids(model: Any, wanted: Iterable[str]) -> set[str]:
    """Ids of our own making that are not in use here, so that an export keeps them when it moves."""
    ours = {public_id for public_id in wanted if public_id and re.fullmatch(ID_PATTERN, public_id)}
    return ours - set(model.objects.filter(public_id__in=ours).values_list("public_id", flat=True))


def take_id(free: set[str], wanted: str) -> str:
    if wanted in free:
        free.remove(wanted)
        return wanted
    return new_public_id()


@functools.lru_cache
def source_kind(text: str) -> str:
    return text.strip() and str(kind_named(text) or Source.Kind.OTHER)


def sources_for(entries: list[Entry], actor: User) -> list[int | None]:
    """Each row's source's id. Rows that give the same source share one. Call inside a transaction."""
    wanted = [_described(entry) for entry in entries]
    stored = Source.objects.filter(digest__in={source["digest"] for source in wanted if source})
    known: dict[Identity, Values] = {}
    for row in stored.exclude(relevance=Relevance.REJECTED).order_by("-pk").values("id", "public_id", *SAME):
        known[_identity(row)] = known[(*_identity(row), row["public_id"])] = dict(row)
    free = free_ids(Source, (source["public_id"] for source in wanted if source))
    chosen = [source and _known_or_new(source, known, free) for source in wanted]
    used = {source["public_id"]: source for source in chosen if source}.values()
    reused = Source.objects.filter(pk__in=[source["id"] for source in used if "id" in source])
    reused.filter(relevance=Relevance.PENDING).update(relevance=Relevance.ACCEPTED)
    new = [source for source in used if "id" not in source]
    for source in new:
        source["search"] = Source.search_text(source["passage"], source["credit"], source["url"])
    for source, pk in zip(
        new, insert_rows(Source, new, relevance=Relevance.ACCEPTED, added_by_id=actor.pk), strict=True
    ):
        source["id"] = pk
    return [source["id"] if source else None for source in chosen]


def _known_or_new(source: Values, known: dict[Identity, Values], free: set[str]) -> Values:
    identity = _identity(source)
    if same := known.get((*identity, source["public_id"])):
        return same
    if identity in known and source["public_id"] not in free:
        return known[identity]
    source["public_id"] = take_id(free, source["public_id"])
    known[(*identity, source["public_id"])] = source
    known.setdefault(identity, source)
    return source


def _identity(source: Mapping[str, Any]) -> Identity:
    return tuple([source[name] for name in SAME])


def _described(entry: Entry) -> Values | None:
    record = entry.record
    if not (record.source or record.image):
        return None
    info = record.source or SourceInfo()
    url, credit = _address_and_credit(info)
    return {
        "public_id": info.id,
        "locale_id": entry.locale.pk,
        "kind": source_kind(info.kind),
        "passage": info.passage,
        "image_id": entry.image.pk if entry.image else None,
        "missing_image": "" if entry.image else record.image,
        "url": url,
        "licence": info.licence,
        "credit": credit,
        "digest": _digest(record.image, info.passage),
    }


def _address_and_credit(info: SourceInfo) -> tuple[str, str]:
    """Text that is no web address must never become a link, so it is kept with the credit."""
    if not info.url:
        return "", info.credit
    try:
        Source._meta.get_field("url").run_validators(info.url.strip())
    except ValidationError:
        return "", "; ".join(filter(None, [info.credit, info.url]))[:MAX_FIELD_LENGTH]
    return info.url.strip(), info.credit
