"""Items and their revisions."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, F, OuterRef, Q

from annotation.core.answer_formats import FORMATS
from annotation.core.kinds import KINDS
from annotation.core.records import ENGLISH, Wording
from annotation.families.ordering import as_carried
from annotation.items.records import revision_record
from annotation.items.typos import why_too_large
from annotation.models import Event, Item, Rendition, Revision, Source, State, Verb
from annotation.models.chunks import in_chunks
from exports.verifying.registry import check

SETTLED = (State.IN_REVIEW, State.APPROVED, State.REJECTED)
WORDS = ("question", "options", "norm", "good_reply", "accepted", "reference", "points")


@check("revisions", "A sent item has a revision of its own, and shows that revision's text and key.")
def revisions() -> Iterator[str]:
    sent = Item.objects.filter(state__in=SETTLED)
    for public_id in sent.filter(~Q(revision__item=F("pk"))).values_list("public_id", flat=True):
        yield f"Item {public_id} has no revision of its own."
    texts = Rendition.objects.filter(revision__item__in=sent, revision=F("revision__item__revision"))
    draft = (
        f"revision__item__{path}" for path in ("public_id", "kind", "draft__text", "draft__answer_index")
    )
    # A translation's one wording is on the native side, even if it is English.
    english = Q(language=ENGLISH, revision__item__original=None, revision__item__translates=None)
    rows = texts.annotate(english=english).values_list(
        *draft, "revision__answer_index", "language", "english", *WORDS
    )
    for public_id, kind, text, shown_key, key, language, is_english, *words in in_chunks(rows):
        shown = Wording.from_dict(text or {}, "_en" if is_english else "", KINDS[kind])
        if (shown_key, shown) != (key, replace(shown, **dict(zip(WORDS, words, strict=True)))):
            yield f"Item {public_id} differs from its revision in {language}."


@check("amendments", "An amendment has a reason, and differs from what was reviewed only in tags and typos.")
def amendments() -> Iterator[str]:
    reasons = Q(verb=Verb.AMENDED, data__has_key="note") | Q(verb=Verb.TRANSLATION_FOLLOWED)
    told = Event.objects.filter(reasons, item=OuterRef("item"))
    rows = (
        Revision.objects.exclude(amends=None)
        .annotate(explained=Exists(told))
        .select_related("item__locale", "item__original__locale", "source__image", "amends__source__image")
        .prefetch_related("renditions", "amends__renditions")
    )
    for revision in in_chunks(rows):
        item, sent = revision.item, revision.amends
        assert sent
        name = f"Item {item.public_id}, revision {revision.number}"
        record = revision_record(item, revision)
        same_source = item.original_id or sent.source_id == revision.source_id
        if (sent.item_id, sent.amends_id) != (item.pk, None) or not same_source:
            yield f"{name}, is not of the item and the source that were reviewed."
        elif cause := why_too_large(as_carried(revision_record(item, sent), record), record):
            yield f"{name}, is more than an amendment. {cause}"
        if not revision.explained:
            yield f"{name}, was amended with no reason."


@check("kinds", "An item is of its project's kind.")
def kinds() -> Iterator[str]:
    for public_id, kind in Item.objects.exclude(kind=F("project__kind")).values_list("public_id", "kind"):
        yield f"Item {public_id} is of the kind {kind}, and its project is not."


@check("keys", "A question has as many options in each language, and its key is one of them.")
def keys() -> Iterator[str]:
    names = (
        "pk",
        "item__public_id",
        "item__kind",
        "item__format",
        "number",
        "answer_index",
        "renditions__options",
    )
    rows = in_chunks(Revision.objects.order_by("pk").values_list(*names))
    for (_pk, public_id, kind, format, number, key), renditions in groupby(rows, itemgetter(*range(6))):
        counts = {len(row[-1] or []) for row in renditions}
        fits = key is not None and len(counts) == 1 and key < min(counts)
        if not (
            fits if KINDS[kind].has_key and FORMATS[format].has_options else key is None and counts == {0}
        ):
            yield f"Item {public_id}, revision {number}: key {key} among {sorted(counts)} options."


@check("text", "The text of items, and passages, are stored as NFC.")
def text() -> Iterator[str]:
    lists, texts = (
        ("options", "accepted", "points"),
        ("question", "explanation", "norm", "good_reply", "reference"),
    )
    rows = Rendition.objects.values_list("revision__item__public_id", *lists, *texts)
    for public_id, options, accepted, points, *prose in in_chunks(rows):
        if not all(unicodedata.is_normalized("NFC", each) for each in (*prose, *options, *accepted, *points)):
            yield f"Item {public_id} has text that is not NFC."
    for public_id, passage in in_chunks(Source.objects.values_list("public_id", "passage")):
        if not unicodedata.is_normalized("NFC", passage):
            yield f"Source {public_id} has a passage that is not NFC."
