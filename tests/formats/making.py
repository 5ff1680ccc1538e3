"""Approved questions of every format, with translations. The text is model-written."""

import csv
import io

from django.db import transaction

from annotation.items.states import move
from annotation.models import Item, State, Verb
from tests.translating import translation

FRENCH = {
    "true_false": {"question": "Les danseurs de kathak portent des grelots.", "options": ["Vrai", "Faux"]},
    "short_answer": {
        "question": "Que portent les danseurs de kathak ?",
        "accepted": ["Grelots", "Sonnailles"],
    },
    "long_answer": {
        "question": "Pourquoi les danseurs de kathak portent-ils des grelots ?",
        "reference": "Ils rendent chaque pas audible, et le danseur répond au tabla.",
        "points": ["On entend les pas", "Le danseur répond au tabla"],
    },
}


def csv_text(rows):
    """Quoted where a cell needs it."""
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@transaction.atomic
def settled(world, item):
    move(world.admin, Item.objects.get(pk=item.pk), State.APPROVED, Verb.SETTLED)
    return Item.objects.get(pk=item.pk)


def families(world, french):
    """An approved original of each format but choice, by format. Each has a French translation."""
    originals = {code: settled(world, world.submitted(format=code)) for code in FRENCH}
    for code, original in originals.items():
        translation(world, original, french, **FRENCH[code])
    return originals
