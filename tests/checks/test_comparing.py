"""A translation against its original. The text is model-written."""

import pytest

from annotation.checks import AgreedTerm, check_translation, terms_in
from annotation.core.records import Record, Wording

HINDI = ["1957 में किस नृत्य को सम्मान मिला?", "कथक", "सोलह ताल", "5 लाख लोग", "घुँघरू"]
ENGLISH = ["Which dance was honoured in 1957?", "Kathak", "Sixteen beats", "500,000 people", "Ankle bells"]
TAMIL = ["1957 இல் எந்த நடனம் கௌரவிக்கப்பட்டது?", "கதக்", "16 தாளங்கள்", "500,000 பேர்", "சலங்கை"]
TERMS = [AgreedTerm("hi", "घुँघरू", "சலங்கை | கெச்சை"), AgreedTerm("en", "ankle bell", "சலங்கை | கெச்சை")]


def record(language, lines, english=(), **changed):
    lines = [changed.get(name, line) for name, line in zip("qabcd", lines, strict=False)]
    second = Wording(english[0], list(english[1:])) if english else Wording()
    return Record(language=language, native=Wording(lines[0], lines[1:]), english=second, answer_index=0)


def found(translation, original, terms=TERMS):
    return [(each.code, each.field) for each in check_translation(translation, original, terms)]


@pytest.mark.parametrize("english", [(), ENGLISH], ids=["hindi-alone", "hindi-and-english"])
@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ({}, []),
        ({"d": "கெச்சை"}, []),
        ({"q": TAMIL[0].replace("1957", "1975")}, [("number-mismatch", "question")]),
        ({"q": TAMIL[0].replace("1957", "")}, [("number-mismatch", "question")]),
        ({"b": "12 தாளங்கள்"}, [("number-mismatch", "options.1")]),
        ({"c": "600,000 பேர்"}, [("number-mismatch", "options.2")]),
        ({"a": "कथक"}, [("untranslated", "options.0")]),
        ({"d": "மணிகள்"}, [("glossary", "options.3")]),
        ({"a": ""}, [("empty-field", "options.0")]),
    ],
)
def test_each_fault_is_found_once_with_or_without_english(changed, expected, english):
    assert found(record("ta", TAMIL, **changed), record("hi", HINDI, english)) == expected


def test_a_changed_number_is_quoted_the_right_way_round():
    for language, lines in (("ta", TAMIL), ("en", ENGLISH)):
        translation = record(language, lines, q=lines[0].replace("1957", "1975"))
        (finding,) = check_translation(translation, record("hi", HINDI))
        assert finding.message.startswith("This has 1975 where the original has 1957.")


def test_the_calendar_of_either_language_is_allowed_for():
    thai = record("th", ["ในปี 2500 มีการแสดงอะไร", "โขน", "ลิเก"])
    hindi = record("hi", ["1957 में क्या दिखाया गया?", "खोन", "लिके"])
    assert found(thai, hindi) == found(hindi, thai) == []


def test_the_options_must_be_as_many_as_the_original_s_and_in_its_order():
    assert found(record("ta", TAMIL[:-1]), record("hi", HINDI)) == [("option-count", "options")]
    original, swapped = record("hi", [HINDI[0], "3", "4"]), record("ta", [TAMIL[0], "4", "3"])
    assert found(swapped, original)[0] == ("answer-mismatch", "answer")


def test_another_country_s_form_of_a_language_may_keep_a_line():
    lines = ["Qual dança nasceu no Recife?", "Frevo", "Samba"]
    assert found(record("pt-PT", lines), record("pt", lines)) == []
    assert found(record("es", lines), record("pt", lines)) == [("untranslated", "question")]


def test_only_terms_that_the_original_uses_are_suggested_and_each_once():
    terms = [*TERMS, AgreedTerm("hi", "ढोल", "மேளம்")]
    assert [term.preferred for term in terms_in(record("hi", HINDI, ENGLISH), terms)] == ["சலங்கை"]
