"""Translations in any state, for the tests of what comes after. Their text is model-written."""

from django.db import transaction

from annotation.core.records import HUMAN_TRANSLATION, Wording
from annotation.families.creating import create_translations
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record, store_text
from annotation.items.revisions import freeze
from annotation.items.states import move
from annotation.models import Item, State, User, Verb

WORDS = {
    "ta": ("கதக் நடனக் கலைஞர்கள் கால்களில் எதைக் கட்டுகிறார்கள்?", ["மஞ்சீரா", "சலங்கை", "கர்தால்", "உடுக்கை"]),
    "ar": ("ماذا يربط راقصو الكاثاك حول كواحلهم؟", ["مانجيرا", "غونغرو", "خارتال", "دامارو"]),
    "fr": (
        "Qu'attachent les danseurs de kathak à leurs chevilles ?",
        ["Manjira", "Grelots", "Khartal", "Damaru"],
    ),
    "en": ("What do Kathak dancers tie to their ankles?", ["Manjira", "Ghungroo", "Khartal", "Damaru"]),
}


def member(world, locale, role):
    """The locale's own "annotator" or "validator", who is added when first needed."""
    name = f"{locale.code.lower()}-{role}"
    return User.objects.filter(username=f"{world.slug}-{name}").first() or world.person(name, [role], locale)


@transaction.atomic
def translation(world, original, locale, state=State.APPROVED, by=None, **wording):
    """Of `tests.world.question`, unless `Wording`'s fields are given. It has no verdict, and earns nothing.

    In the state "in_translation" it waits, with no words, for a translator.
    """
    (pk,) = create_translations(world.admin, [(Item.objects.get(pk=original.pk), locale)])
    item = Item.objects.get(pk=pk)
    if state == State.IN_TRANSLATION:
        return item
    item.author = by or member(world, locale, "annotator")
    record = draft_record(item)
    if "question" not in wording:
        question, options = WORDS[locale.language]
        number = original.draft.text["question_en"].partition("?")[2]
        wording = {"question": question + number, "options": [*options], **wording}
    record.native = Wording(**{"origin": HUMAN_TRANSLATION, **wording})
    store_text(item.draft, record)
    item.draft.save()
    reindex_item(item, record)
    move(
        item.author, item, State.IN_REVIEW, Verb.TRANSLATED, revision=freeze(item.author, item, record).number
    )
    if state != State.IN_REVIEW:
        move(world.admin, item, state, Verb.SETTLED)
    return Item.objects.get(pk=pk)
