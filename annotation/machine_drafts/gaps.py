"""The translations that a machine may draft: nobody holds them, and nobody has typed in them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.lookups import Exact

from annotation.core.answer_formats import KEY_TEXTS
from annotation.core.records import ENGLISH, MACHINE_TRANSLATION, Record, Wording
from annotation.families.queries import IN_STEP, ORIGINALS, TRANSLATIONS
from annotation.items.records import draft_record
from annotation.models import Contribution, Item, MachineDraft, Rendition, State


@dataclass(frozen=True)
class Gap:
    """`suffix` ends the names of the fields to fill. `original` holds only what they translate."""

    item: Item
    language: str
    suffix: str
    original: Record


def draftable(project_id: int, *, replace: bool = False, model: str = "") -> QuerySet[Any]:
    """Of both queues, each with the language that is `wanted`.

    With `replace`, also those with a draft that no translator has opened, unless `model` made that draft.
    """
    has_english = Exists(Rendition.objects.filter(revision=OuterRef("revision"), language=ENGLISH))
    into_english = ORIGINALS & ~Q(has_english)
    open_now = Q(TRANSLATIONS, draft__language_count=0) | Q(ORIGINALS, draft__language_count=1)
    if replace:
        unedited = Q(into_english, draft__text__origin_en=MACHINE_TRANSLATION)
        unedited |= Q(~into_english, draft__text__origin=MACHINE_TRANSLATION)
        opened = Exists(Contribution.objects.filter(item=OuterRef("pk")))
        maker = MachineDraft.objects.filter(item=OuterRef("pk")).order_by("-pk").values("model")[:1]
        by_another = ~Q(Exact(Subquery(maker), model)) if model else Q()
        open_now |= unedited & ~Q(opened) & by_another
    waiting = Item.objects.filter(IN_STEP, project=project_id, state=State.IN_TRANSLATION, translator=None)
    wanted = Case(When(into_english, then=Value(ENGLISH)), default=F("locale__language"))
    return waiting.filter(open_now).annotate(wanted=wanted)


def by_language(items: QuerySet[Any]) -> Counter[str]:
    return Counter(dict(items.values_list("wanted").annotate(Count("pk")).order_by("wanted")))


def gaps_of(items: QuerySet[Any]) -> list[Gap]:
    """`items` are a few of those that are `draftable`."""
    related = ("draft", "locale", "source__image")
    gaps = []
    for item in items.select_related(*related, *(f"original__{name}" for name in related)).order_by("pk"):
        suffix = "_en" if item.wanted == ENGLISH and not item.original_id else ""
        original = draft_record(item.original or item)
        if not item.original_id:
            setattr(original, "english" if suffix else "native", Wording())
        for wording in (original.native, original.english):
            # These give the key away, and so would the glossary terms that they use.
            for name in ("explanation", *(text.attribute for text in KEY_TEXTS)):
                setattr(wording, name, "")
            if original.format.supplies_options:
                wording.options = []
        gaps.append(Gap(item, item.wanted, suffix, original))
    # An admin may have emptied the language that was sent, and written the other.
    return [gap for gap in gaps if gap.original.sides()]
