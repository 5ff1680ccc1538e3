"""Filters for items, by their place in a family."""

from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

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


class Standing(NamedTuple):
    label: StrOrPromise
    test: Q


_WANTED = TRANSLATIONS & ~Q(state=State.WITHDRAWN) & ~Q(original__state__in=[State.REJECTED, State.WITHDRAWN])
# How far a translation has come. Progress counts these, and the item list filters by them.
STANDINGS = {
    "asked": Standing(_("Asked for"), _WANTED),
    "translated": Standing(_("Translated"), _WANTED & Q(state__in=SOUND) & ~STALE),
    "approved": Standing(_("Approved"), TRANSLATIONS & Q(state=State.APPROVED) & IN_STEP),
    "stale": Standing(_("Stale"), _WANTED & STALE),
    "held": Standing(_("On hold"), _WANTED & HELD),
}


def family(item: Item) -> QuerySet[Item]:
    """The original and all its translations, given any one of them."""
    return Item.objects.filter(Q(pk=item.family_id) | Q(original=item.family_id))
