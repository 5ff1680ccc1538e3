import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.checks import GlossaryEntry, Rules, check_record, glossary_hits, signature
from annotation.core.records import Record, Wording
from tests.checks.items import OPTIONS, SOUND, bilingual, codes, english, found, native


@pytest.mark.parametrize("language", SOUND)
def test_a_sound_item_has_no_findings_in_one_language_or_two(language):
    assert found(bilingual(language), Rules(4)) == []
    assert found(native(language), Rules(4)) == []


def test_blank_boxes_of_an_unwritten_language_are_no_finding():
    assert found(english(language="hi", native=Wording("", ["", "", "", ""])), Rules(4)) == []


def test_a_record_with_nothing_written_is_empty():
    assert found(Record()) == [("empty-field", "question"), ("answer-missing", "answer")]


def test_each_empty_field_is_named():
    record = bilingual("fr", question=" ", options_en=["Drum", "\u200b", "", "Gong"])
    assert found(record) == [("empty-field", field) for field in ("question", "options_en.1", "options_en.2")]


def test_option_count_follows_the_project():
    assert found(english(options=OPTIONS[:3]), Rules(4)) == [("option-count", "options_en")]
    assert found(english(options=OPTIONS[:2])) == []
    assert found(english(options=OPTIONS[:1])) == [("option-count", "options_en")]


def test_both_languages_need_the_same_number_of_options():
    assert found(bilingual("fr", options=["Tambour", "Flûte"])) == [("option-count", "options")]


@pytest.mark.parametrize("key", [None, -1, 4])
def test_the_key_must_name_an_option(key):
    assert found(english(key=key)) == [("answer-missing", "answer")]


@pytest.mark.parametrize(
    "pair", [("Flûte", "Flu\u0302te"), ("a  b", " a\u00a0b"), ("१२", "12"), ("x", "x\u200f")]
)
def test_options_that_read_the_same_are_duplicates(pair):
    assert found(native("", options=pair)) == [("duplicate-options", "options.1")]


@pytest.mark.parametrize("pair", [("-4", "4"), ("x²", "x2"), ("عَلم", "عِلم"), ("keke", "kēkē")])
def test_signs_and_vowel_marks_tell_options_apart(pair):
    assert found(native("", options=pair)) == []


def test_options_in_another_order_make_the_key_name_two_things():
    record = bilingual("hi", options=["१२", "८", "१६", "२४"], options_en=["8", "12", "16", "24"])
    assert found(record)[0] == ("answer-mismatch", "answer")
    record.answer_index = 2
    assert "answer-mismatch" not in codes(record)


def test_a_word_that_two_languages_share_is_no_mismatch():
    assert found(bilingual("de", options=["Geschenk", "Gift"], options_en=["Gift", "Poison"])) == []


def test_errors_come_before_warnings():
    findings = check_record(english("According to the passage, who leads?", ["#REF!", "Men", "Men"], None))
    assert [finding.level for finding in findings] == ["error", "error", "warning", "warning"]


texts = st.text(max_size=12) | st.text("0123456789 ,.-/:?十万〇፲፻٣sÃ©aAb&ixv\n\ud800", max_size=12)
wordings = st.builds(Wording, texts, st.lists(texts, max_size=5), texts)
languages = st.sampled_from([*SOUND, "", "en", "pt-BR", "xx-Qqqq", "zh_Hant", "-"]) | st.text(max_size=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(languages, wordings, wordings, st.none() | st.integers(-1, 5), st.builds(GlossaryEntry, texts, texts))
def test_any_record_gets_findings_beside_its_own_fields(language, ours, theirs, key, entry):
    record = Record(language=language, native=ours, english=theirs, answer_index=key)
    data = record.as_dict()
    for finding in check_record(record, Rules(glossary=(entry,))):
        name, _dot, index = finding.field.partition(".")
        assert name in data
        assert not index or int(index) < len(data[name])
    assert glossary_hits(record, [entry]) in ([], [entry])
    assert all(-(2**63) <= key < 2**63 for key in signature(record).keys)


def test_checks_run_without_django():
    script = (
        "import sys; from annotation.checks import check_record; from annotation.core.records import Record;"
        "print(check_record(Record())[0].message, 'django' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == "Nothing is written yet. Write a question and its options. False"


def test_messages_pass_through_django_once_it_is_ready():
    from annotation.checks.translation import gettext
    from annotation.core.catalogues import speaking

    with speaking("fr"):
        assert gettext("This field is required.").startswith("Ce champ")
