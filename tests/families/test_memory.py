"""Earlier translations of a line. The text is model-written."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.families.memory import earlier_translations, index_lines
from annotation.families.originals import original_record
from annotation.models import Item, Phase, State
from tests.translating import WORDS, translation

QUESTION, OPTIONS = WORDS["ta"]
OTHER = {
    "question": "ओडिसी में पखावज के साथ क्या बजता है?",
    "question_en": "What is played beside the pakhawaj in Odissi?",
    "options": ["घुँघरू", "बाँसुरी", "सितार", "मंजीरे"],
    "options_en": ["Ghungroo", "Flute", "Sitar", "Manjiras"],
}


@pytest.fixture
def tamil(world):
    return world.add_locale("IN", "ta")


def done(world, locale, original, state=State.APPROVED, **wording):
    item = translation(world, original, locale, state, **wording)
    index_lines([(item.pk, locale.pk, original_record(item))])
    return item


def asked(world, locale, **changes):
    return translation(world, world.submitted(**changes), locale, State.IN_TRANSLATION)


def offered(item):
    found = earlier_translations(item, original_record(item))
    return {field: [(pair.text, pair.likeness == 1) for pair in pairs] for field, pairs in found.items()}


def test_the_same_word_is_offered_wherever_it_stands_and_a_like_word_is_not(world, tamil):
    done(world, tamil, world.approved())
    assert offered(asked(world, tamil, **OTHER)) == {"options.0": [(OPTIONS[1], True)]}


def test_a_similar_question_is_offered_as_similar(world, tamil):
    done(world, tamil, world.approved())
    like = {
        "question": "कथक नर्तक पैरों में क्या पहनते हैं?",
        "question_en": "What do Kathak dancers tie on their ankles?",
    }
    assert offered(asked(world, tamil, **like))["question"] == [(f"{QUESTION} (1)", False)]


@pytest.mark.parametrize("flaw", ["in review", "stale", "held", "gold", "other language"])
def test_only_what_stands_approved_in_this_locale_is_offered(world, tamil, flaw):
    original = world.approved()
    locale = world.egypt if flaw == "other language" else tamil
    item = done(world, locale, original, State.IN_REVIEW if flaw == "in review" else State.APPROVED)
    now = {"held": {"state": State.CHANGES_REQUESTED}, "gold": {"phase": Phase.GOLD}}.get(flaw)
    if now:
        Item.objects.filter(pk=original.pk).update(**now)
    if flaw == "stale":
        Item.objects.filter(pk=item.pk).update(translates=item.revision)
    assert offered(asked(world, tamil)) == {}


def test_what_is_offered_says_nothing_of_the_other_item_s_key(world, tamil):
    why = {"explanation": "घुँघरू ही सही है।", "explanation_en": "Ghungroo is right."}
    earlier = done(world, tamil, world.approved(**why), explanation="சலங்கையே சரி.")
    item = asked(world, tamil, **why)
    found = earlier_translations(item, original_record(item))
    assert [found[f"options.{at}"][0].text for at in range(4)] == OPTIONS
    assert not any(secret in str(found) for secret in ("சரி", earlier.public_id, earlier.original.public_id))


def test_the_most_used_comes_first_and_more_translations_cost_no_more_queries(world, tamil):
    originals = [world.approved() for _ in range(3)]
    item, counts = asked(world, tamil, **OTHER), []
    original = original_record(item)
    for each, word in zip(originals, ("சலங்கை", "சலங்கை", "கெச்சை"), strict=True):
        done(world, tamil, each, options=[OPTIONS[0], word, *OPTIONS[2:]])
        with CaptureQueriesContext(connection) as queries:
            found = earlier_translations(item, original)
        counts.append(len(queries))
    assert [pair.text for pair in found["options.0"]] == ["சலங்கை", "கெச்சை"]
    assert len(set(counts)) == 1
