import pytest

from annotation.checks import GlossaryEntry, Rules, check_record, glossary_hits
from tests.checks.items import bilingual, english, found, native


def rules(*pairs):
    return Rules(glossary=tuple(GlossaryEntry(*pair) for pair in pairs))


def test_a_term_translated_otherwise_is_found_beside_its_field():
    [finding] = check_record(bilingual("hi"), rules(("drum", "मृदंग")))
    assert (finding.code, finding.field) == ("glossary", "options.0")
    assert "मृदंग" in finding.message


@pytest.mark.parametrize(
    ("language", "term"),
    [("hi", "नर्तक"), ("ar", "راقص"), ("am", "ተወዛዋዥ"), ("th", "ผู้รำ"), ("zh", "舞者"), ("pt", "dançarina")],
)
def test_an_inflected_or_unspaced_term_counts_as_used(language, term):
    assert found(bilingual(language), rules(("dancer", term))) == []
    assert found(bilingual(language), rules(("dancer", "zzz"))) == [("glossary", "question")]


def test_any_alternative_will_do():
    assert found(bilingual("hi"), rules(("drum", "मृदंग | ढोल"))) == []
    assert found(bilingual("hi"), rules(("drum", "मृदंग"), ("drum", "ढोल"))) == []


def test_the_longer_of_two_terms_decides():
    record = bilingual("ja", "剣舞とは何ですか？", question_en="What is the sword dance?")
    assert found(record, rules(("dance", "踊り"), ("sword dance", "剣舞"))) == []


def test_part_of_an_english_word_is_no_term():
    assert found(bilingual("hi"), rules(("lead", "अगुवाई"), ("rum", "रम"))) == []


def test_an_item_in_one_language_is_not_held_to_the_glossary():
    assert found(english(language="hi"), rules(("drum", "मृदंग"))) == []


def test_terms_are_suggested_from_either_language():
    drum, dancer, mask = rules(("drum", "ตะโพน | กลอง"), ("dancer", "ผู้รำ"), ("mask", "หัวโขน")).glossary
    assert glossary_hits(english(), [drum, dancer, mask]) == [drum, dancer]
    assert glossary_hits(native("th"), [drum, dancer, mask]) == [drum, dancer]


@pytest.mark.parametrize(
    ("language", "term"),
    [("hi", "नर्तक"), ("ar", "راقص"), ("am", "ተወዛዋዦ"), ("th", "ผู้รำ"), ("zh", "舞者"), ("pt", "dançarino")],
)
def test_a_term_of_the_other_language_is_held_to_its_english(language, term):
    [finding] = check_record(bilingual(language), rules(("performer", term)))
    assert (finding.code, finding.field, "performer" in finding.message) == ("glossary", "question_en", True)
    assert found(bilingual(language), rules(("performer", term), ("dancer", term))) == []


@pytest.mark.parametrize(("language", "part"), [("id", "nari"), ("zh", "乐"), ("ar", "قو"), ("hi", "वा")])
def test_part_of_a_word_in_the_other_language_is_no_term(language, part):
    assert found(bilingual(language), rules(("mask", part))) == []


def test_an_english_option_need_not_repeat_the_term_of_its_question():
    options = ["लखनऊ घराना", "जयपुर घराना", "बनारस घराना", "घराना"]
    names = ["Lucknow", "Jaipur", "Banaras", "School"]
    record = bilingual("hi", "यह किस घराने का है?", options, "Which gharana is it?", names)
    assert found(record, rules(("gharana", "घराना"))) == [("glossary", "options_en.3")]
