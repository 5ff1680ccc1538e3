import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.checks import fold, search_form


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Straße\tDER\u00a0Tänzer ", "strasse der tänzer"),
        ("ＡＢＣ　１２ ｶﾞ", "abc 12 ガ"),
        ("१९५७ ١٩٥٧ ๒๕๐๐", "1957 1957 2500"),
        ("الرَّقْـــص\u200f", "الرقص"),
        ("ශ්\u200dරී", "ශ්රී"),
        ("a \u200d b", "a b"),
        ("Ma\u0304ori", "māori"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize("pair", [("कला", "कल"), ("กิน", "กัน"), ("ข้าว", "ขาว"), ("බෙර", "බර"), ("سأل", "سال")])
def test_fold_keeps_signs_that_tell_words_apart(pair):
    assert fold(pair[0]) != fold(pair[1])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=20))
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("اي", "أي"),
        ("التنوره", "التنّورة"),
        ("موسيقي", "موسیقى"),
        ("नजाकत", "नज़ाकत"),
        ("घुंघरू", "घुँघरू"),
        ("संबंध", "सम्बन्ध"),
        ("1986", "१९८६"),
        ("maori", "Māori"),
        ("l'oeuvre ete", "L’Œuvre été"),
        ("ጸሀይ", "ፀሐይ"),
        ("よさこい", "ヨサコイ"),
        ("เเขก", "แขก"),
    ],
)
def test_everyday_spellings_have_one_search_form(typed, written):
    assert search_form(typed) == search_form(written)


@pytest.mark.parametrize("pair", [("कला", "कल"), ("ข้าว", "ขาว"), ("බෙර", "බර"), ("かき", "かぎ")])
def test_the_search_form_keeps_signs_that_tell_words_apart(pair):
    assert search_form(pair[0]) != search_form(pair[1])
