from annotation.core.records import Record
from annotation.families.queries import HELD, IN_STEP, STALE, family
from annotation.items.drafts import save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Item
from tests.translating import translation


def test_a_translation_has_its_own_language_and_its_originals_country(world):
    original = world.approved()
    for locale in (world.egypt, world.add_locale("GB", "en")):
        item = translation(world, original, locale)
        record = revision_record(item, item.revision)
        data = record.as_dict()
        assert record == draft_record(item) == Record.from_dict(data)
        assert (data["original_id"], data["country"]) == (original.public_id, "IN")
        assert (data["language"], data["answer"], data["dance"]) == (locale.language, "B", "Kathak")
        assert data["question"] and data["question_en"] is None
    assert "original_id" not in draft_record(original).as_dict()
    assert family(item).count() == family(original).count() == 3


def test_new_words_in_the_original_make_a_translation_stale(world):
    original = world.approved()
    item = translation(world, original, world.egypt)

    def filters():
        return [Item.objects.filter(each, pk=item.pk).exists() for each in (IN_STEP, HELD, STALE)]

    assert filters() == [True, False, False]
    reopen_item(world.admin, original, "Too vague.")
    assert filters() == [False, True, False]
    save_draft(world.annotator, original, {"question_en": "What do Kathak dancers wear on their feet?"})
    submit_item(world.annotator, original)
    world.review()
    assert filters() == [False, False, True]
    assert Item.objects.get(pk=item.pk).is_stale
    assert list(Item.objects.filter(IN_STEP)) == list(Item.objects.exclude(STALE)) == [original]
