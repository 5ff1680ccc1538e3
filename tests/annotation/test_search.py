"""Search finds what people type, however the text spells it."""

from annotation import access
from annotation.items.filters import ItemFilter
from annotation.sources import collecting
from tests.annotation.test_importing import imported, lines
from tests.world import question

TEXT = "أي التنّورة नज़ाकत घुँघरू १९८६ Māori"
TYPED = ["اي", "التنوره", "नजाकत", "घुंघरू", "1986", "MAORI", TEXT]


def sources_with(world, words):
    return list(collecting.matching(access.get_member(world.admin, world.project.pk), words=words))


def test_items_are_found_by_everyday_spellings(world):
    item = world.draft(question=TEXT, options=["क", "ख", "ग", "घ"])
    world.draft(options=["क", "ख", "ग", "घ"])
    for words in TYPED:
        form = ItemFilter(access.get_member(world.annotator, world.project.pk), {"q": words})
        assert form.is_valid() and list(form.items()) == [item], words


def test_added_and_imported_sources_are_found_by_everyday_spellings(world):
    world.source()
    world.source(passage=TEXT)
    imported(world, lines(question(source={"passage": f"{TEXT}."})))
    assert [len(sources_with(world, words)) for words in TYPED] == [2] * len(TYPED)


def test_a_corrected_credit_is_found_and_the_old_one_is_not(world):
    source = world.source(passage=TEXT, credit="Archive")
    collecting.change_source(world.annotator, source, credit="Académie")
    assert (sources_with(world, "academie"), sources_with(world, "archive")) == ([source], [])
