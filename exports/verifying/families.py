"""Originals and their translations."""

from collections.abc import Iterator

from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Lower

from annotation.families.queries import STALE, TRANSLATIONS
from annotation.models import Item, Rendition, State
from annotation.models.chunks import in_chunks
from exports.verifying.registry import check


@check("families", "A translation follows an original of its project, which has each language once.")
def families() -> Iterator[str]:
    linked = Q(original__original=None, original__project=F("project")) & ~Q(original__locale=F("locale"))
    follows = Q(translates=None) | Q(translates__item=F("original"))
    broken = Item.objects.filter(TRANSLATIONS).exclude(linked & follows)
    for public_id in broken.values_list("public_id", flat=True):
        yield f"Item {public_id} is not soundly linked to its original."
    live = Item.objects.filter(TRANSLATIONS).exclude(state=State.WITHDRAWN)
    counted = live.values_list("original__public_id", Lower("locale__language")).annotate(n=Count("pk"))
    for public_id, language, count in counted.filter(n__gt=1):
        yield f"Item {public_id} has {count} translations into {language}."


@check("translations", "A sent translation has one wording, with its original's key, options and source.")
def translations() -> Iterator[str]:
    sent = Item.objects.filter(TRANSLATIONS, ~STALE, state__in=[State.IN_REVIEW, State.APPROVED])
    options = Rendition.objects.filter(revision=OuterRef("translates")).values("options")[:1]
    rows = sent.values_list(
        *("public_id", "locale__language", "revision__renditions__language"),
        *("revision__answer_index", "translates__answer_index", "revision__source", "translates__source"),
        *("revision__renditions__options", Subquery(options)),
    )
    for public_id, language, written, key, their_key, source, their_source, own, theirs in in_chunks(rows):
        if written != language:
            yield f"Item {public_id} has a wording that is not in its own language."
        elif (key, len(own), source) != (their_key, len(theirs or []), their_source):
            yield f"Item {public_id} differs from its original in key, number of options or source."
