import pickle

import pytest

from annotation.checks import Rules, check_record
from annotation.core.answer_formats import CHOICE, FORMATS, TRUE_FALSE, Grade
from annotation.core.records import Record
from annotation.core.truth_words import supply_options, truth_words
from exports.releases.contents import without_key
from tests.world import WRITTEN


def record(code, **changes):
    made = Record.from_dict(WRITTEN[code](language="hi", **changes))
    supply_options(made, truth_words("hi"))
    return made


@pytest.mark.parametrize("code", FORMATS)
def test_a_clean_question_has_no_findings_and_survives_its_record(code):
    clean = record(code)
    assert check_record(clean) == []
    assert Record.from_dict(clean.as_dict()) == clean == pickle.loads(pickle.dumps(clean))
    assert clean.as_dict().get("format") == (None if code == "choice" else code)


@pytest.mark.parametrize("code", ["short_answer", "long_answer"])
def test_a_typed_key_is_neither_presented_nor_in_a_hidden_test(code):
    whole = record(code)
    shown = [repr(whole.format.present(side.wording)) for side in whole.sides()]
    shown += [repr(without_key(whole.as_dict())), repr(whole.native.lines), repr(whole.english.lines)]
    key = [line for side in whole.sides() for line in whole.format.key_lines(whole, side.wording)]
    assert key and not [line for line in (*key, *whole.english.points) if line in "".join(shown)]


@pytest.mark.parametrize(
    ("code", "text", "grade"),
    [
        ("choice", "b.", Grade.RIGHT),
        ("choice", "डमरू", Grade.WRONG),
        ("choice", "E", None),
        ("true_false", "सही।", Grade.RIGHT),
        ("true_false", "False", Grade.WRONG),
        ("true_false", "सही नहीं", None),
        ("short_answer", "घुंघरू", Grade.RIGHT),
        ("short_answer", "ankle bells.", Grade.RIGHT),
        ("short_answer", "घुँघरू नहीं", Grade.UNMATCHED),
        ("short_answer", " ", None),
        ("long_answer", "ताकि कदम सुनाई दें।", Grade.UNGRADED),
    ],
)
def test_a_response_is_read_and_graded(code, text, grade):
    asked = record(code)
    response = asked.format.read(text, asked.sides()[0])
    assert (None if response is None else asked.format.grade(response, asked)) == grade


def test_only_a_choice_is_shuffled():
    assert TRUE_FALSE.present(record("true_false").english, [1, 0]).options == ["True", "False"]
    assert CHOICE.present(record("choice").english, [1, 0, 3, 2]).options[0] == "Ghungroo"


@pytest.mark.parametrize(
    ("code", "changes", "rules", "found"),
    [
        ("true_false", {"answer_index": 2}, Rules(), ["truth-missing"]),
        ("short_answer", {"accepted_en": []}, Rules(), ["accepted-missing"]),
        ("short_answer", {"accepted_en": ["Kathak"]}, Rules(), ["answer-in-question"]),
        ("short_answer", {}, Rules(formats=("choice",)), ["format-not-allowed"]),
        (
            "long_answer",
            {"reference": "", "points_en": ["One"]},
            Rules(),
            ["reference-missing", "unequal-points"],
        ),
        ("choice", {}, Rules(option_count=5, fewest_options=3), []),
        ("choice", {}, Rules(option_count=3, fewest_options=2), ["option-range"] * 2),
        (
            "choice",
            {"options_en": ["A", "B", "C"]},
            Rules(option_count=5, fewest_options=3),
            ["unequal-options"],
        ),
    ],
)
def test_faults_of_each_format_are_found(code, changes, rules, found):
    assert [finding.message_id for finding in check_record(record(code, **changes), rules)] == found


def test_a_language_in_another_script_gets_no_words():
    assert truth_words("pt-BR") == truth_words("pt") != truth_words("zh-TW") == truth_words("hi-Latn") == []
