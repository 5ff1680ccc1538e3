"""Filters for items, by their place in a family."""

from django.db.models import F, Q, QuerySet

from annotation.models import Item, State

ORIGINALS = Q(original=None)
TRANSLATIONS = Q(original__isnull=False)
# The states of an original in which nothing is known against it.
SOUND = (State.IN_REVIEW, State.APPROVED)

# Translations of words that the original no longer has.
STALE = Q(original__revision__isnull=False) & ~Q(translates=F("original__revision"))
# Translations whose original was returned, taken back, rejected or withdrawn. Nobody should work on them.
HELD = Q(original__state__in=[state for state in State.values if state not in SOUND])
# Originals, and those translations that follow an approved original. The item's own state is not asked.
IN_STEP = ORIGINALS | Q(original__state=State.APPROVED, translates=F("original__revision"))


def family(item: Item) -> QuerySet[Item]:
    """The original and all its translations, given any one of them."""
    return Item.objects.filter(Q(pk=item.family_id) | Q(original=item.family_id))
