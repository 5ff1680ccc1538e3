"""Files as people write them. The text is model-written."""

import json

import openpyxl
import pytest

from annotation.checks import Rules
from annotation.core.answer_formats import FORMATS
from annotation.files import Refusal, lint_rows, write_template
from tests.files.making import TABLE, read
from tests.formats.making import csv_text
from tests.world import long_answer, short_answer, true_false

STATEMENTS = ["Kathak comes from India.", "Samba comes from Japan.", "Khon is danced in masks."]
ASKED = ["Which dance comes from Assam?", "In which year was Kalakshetra founded?", "What do dancers wear?"]


def keys(reading):
    """Each row's format and its key, in its first language."""
    found = []
    for row in reading.rows:
        record, wording = row.record, row.record.sides()[0].wording
        key = record.answer or wording.accepted or (wording.reference and (wording.reference, wording.points))
        found.append((record.format.code, key or None))
    return found


def errors(reading, rules=None):
    return [[f.message for f in item.findings if f.is_error] for item in lint_rows(reading.rows, rules).items]


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


@pytest.mark.parametrize(
    "words",
    ["True False", "TRUE. false", "T F", "yes no", "Y N", "Vrai Faux", "सही ग़लत", "○ ×", "对 错", "نعم لا"],
)
@pytest.mark.parametrize("header", [["question", "answer"], ["Statement", "True/False"]])
def test_statements_are_read_by_their_words(tmp_path, header, words):
    true, false = words.split()
    reading = read(tmp_path, csv_text([header, *zip(STATEMENTS, [true, false, true], strict=True)]))
    assert keys(reading) == [("true_false", key) for key in "ABA"]
    assert errors(reading) == [[], [], []]


def test_a_file_s_own_order_of_true_and_false_does_not_turn_the_key(tmp_path):
    header = ["question", "A", "B", "answer"]
    rows = [header, [STATEMENTS[0], "False", "True", "B"], [STATEMENTS[1], "True", "False", "False"]]
    rows.append([STATEMENTS[2], "No", "Yes", "true"])
    reading = read(tmp_path, csv_text(rows))
    assert keys(reading) == [("true_false", key) for key in "ABA"]
    assert [row.record.native.options[0] for row in reading.rows] == ["True", "True", "Yes"]
    # A project of two-option choices keeps them as they are.
    assert keys(read(tmp_path, csv_text(rows[:3]), formats=["choice"])) == [("choice", "B")] * 2


def test_a_locale_s_own_words_count_and_a_third_answer_is_an_error(tmp_path):
    rows = [["question", "answer"], *zip(STATEMENTS, ["தவறு", "சரி", "maybe"], strict=True)]
    reading = read(tmp_path, csv_text(rows), truth_words=(("சரி", "தவறு"),))
    assert keys(reading) == [("true_false", key) for key in ("B", "A", None)]
    assert "“maybe” says neither true nor false" in errors(reading)[2][0]


def test_beside_aliases_an_answer_that_is_no_truth_is_a_short_one(tmp_path):
    rows = [["question", "answer", "aliases"], *zip(STATEMENTS, ["yes", "no", "yes"], [""] * 3, strict=True)]
    reading = read(tmp_path, csv_text([*rows, [ASKED[0], "Bihu", "Rongali"], [ASKED[1], "1936", ""]]))
    assert [key for _format, key in keys(reading)] == [*"ABA", ["Bihu", "Rongali"], ["1936"]]


def test_a_filled_template_is_read_in_both_languages(tmp_path):
    with (tmp_path / "blank.xlsx").open("wb") as file:
        write_template(file, 4, "hi", formats=list(FORMATS.values()))
    header = [cell.value for cell in openpyxl.load_workbook(tmp_path / "blank.xlsx").active[1]]
    written = [each() for each in (true_false, short_answer, long_answer)]
    rows = [
        each | {"question_hi": each["question"], "answer": "सही" * ("answer_index" in each)}
        for each in written
    ]
    cells = [[row.get(name, "") for name in header] for row in rows]
    cells = [["\n".join(cell) if isinstance(cell, list) else cell for cell in row] for row in cells]
    for row, wanted in zip(read(tmp_path, csv_text([header, *cells])).rows, written, strict=True):
        assert wanted.items() <= row.record.as_dict().items()


@pytest.mark.parametrize("answers", ["ABD", "101", "213"])
def test_mere_labels_are_never_taken_for_short_answers(tmp_path, answers):
    with pytest.raises(Refusal, match="No column holds the options"):
        read(tmp_path, csv_text([["question", "answer"], *zip(ASKED, answers, strict=True)]))


@pytest.mark.parametrize(("header", "wanted"), [("label", "ABA"), ("answer_index", "BAB")])
def test_one_is_true_unless_it_is_a_position(tmp_path, header, wanted):
    rows = [["question", header, "format"], *zip(STATEMENTS, "101", ["True/False"] * 3, strict=True)]
    assert keys(read(tmp_path, csv_text(rows))) == [("true_false", key) for key in wanted]


ALIASES = [["Bihu", "Bihu dance"], ["1936"], ["Bells, on cords", "Ghungroo", "Ghungru"]]


@pytest.mark.parametrize(
    "content",
    [
        csv_text([["question", "answer"], *zip(ASKED, map(" | ".join, ALIASES), strict=True)]),
        csv_text([["question", "answer"], *zip(ASKED, map(repr, ALIASES), strict=True)]),
        csv_text([["Question", "Accepted answers"], *zip(ASKED, map("\n".join, ALIASES), strict=True)]),
        csv_text(
            [["question", "answer", "aliases"]]
            + [[asked, first, "; ".join(rest)] for asked, (first, *rest) in zip(ASKED, ALIASES, strict=True)]
        ),
        *(
            lines(*({"question": asked, **shape(each)} for asked, each in zip(ASKED, ALIASES, strict=True)))
            for shape in (
                lambda each: {"answer": each},
                lambda each: {"answers": each},
                lambda each: {"answers": {"text": each, "answer_start": [7] * len(each)}},
                lambda each: {"answer": {"value": each[0], "aliases": each, "normalized_aliases": each}},
                lambda each: {"format": "short_answer", "accepted": each},
            )
        ),
    ],
    ids=range(9),
)
def test_short_answers_keep_their_aliases_whole(tmp_path, content):
    reading = read(tmp_path, content)
    assert keys(reading) == [("short_answer", each) for each in ALIASES]
    assert errors(reading) == [[], [], []]


def test_each_language_has_its_own_answer(tmp_path):
    header = ["question_hi", "answer_hi", "question_en", "answer_en", "question_fr", "answer_fr"]
    row = ["असम का नृत्य कौन सा है?", "बिहू", ASKED[0], "Bihu", "Quelle danse vient de l'Assam ?", "Le bihu"]
    (found,) = read(tmp_path, csv_text([header, row])).rows
    wordings = (found.record.native, found.record.english, found.translations[0].record.native)
    assert [each.accepted for each in wordings] == [["बिहू"], ["Bihu"], ["Le bihu"]]


def test_one_sheet_mixes_formats_with_or_without_naming_them(tmp_path):
    none = [""] * 4
    rows = [[*TABLE[0], "Key points", "Type"]]
    rows += [[*row[:5], key, "", "MCQ"] for row, key in zip(TABLE[1:], "142", strict=True)]
    rows += [
        [STATEMENTS[1], *none, "False", "", "True/False"],
        ["How many beats does a rest take?", *none, "0", "", "Short answer"],
        [ASKED[0], *none, "Bihu", "", "Short answer"],
        [ASKED[1], *none, "1936", "", "Short answer"],
        ["Why wear bells?", *none, "Steps are heard.", "- Steps\n- Rhythm", "Essay"],
    ]
    wanted = [*(("choice", key) for key in "ADB"), ("true_false", "B")]
    wanted += [("short_answer", [text]) for text in ("0", "Bihu", "1936")]
    wanted += [("long_answer", ("Steps are heard.", ["Steps", "Rhythm"]))]
    for table in (rows, [row[:-1] for row in rows]):
        reading = read(tmp_path, csv_text(table))
        assert keys(reading) == wanted
        assert not any(errors(reading))


def test_a_rare_row_without_options_has_lost_them_and_a_team_s_columns_stay_its_own(tmp_path):
    rows = [[*TABLE[0], "points", "reference"], *([*row, "2", "A book"] for row in TABLE[1:])]
    reading = read(tmp_path, csv_text([*rows, [ASKED[0], "", "", "", "", "Bihu", "1", ""]]))
    assert [bool(each) for each in errors(reading)] == [False, False, False, True]
    first = reading.rows[0].record
    assert (first.extra, first.source.credit) == ({"points": "2"}, "A book")


@pytest.mark.parametrize("key", ["A, C", "AC", "A C", "a and c", "1;3", '["A", "C"]', "Thailand | Egypt"])
def test_several_right_options_are_called_that(tmp_path, key):
    rows = [TABLE[0], [*TABLE[1][:5], key], *TABLE[2:]]
    assert "Several options are marked as right" in errors(read(tmp_path, csv_text(rows), key_base=1))[0][0]


def test_mixed_counts_are_errors_only_outside_the_range(tmp_path):
    rows = csv_text([*TABLE, ["Where is Bihu danced?", "India", "Peru", "Mali", "", "A"]])
    assert errors(read(tmp_path, rows))[3]
    assert not any(errors(read(tmp_path, rows, fewest_options=3), Rules(4, fewest_options=3)))


def test_spans_of_a_passage_are_accepted_answers_however_many(tmp_path):
    answers = {"text": ["1936", "in 1936"], "answer_start": [11, 8]}
    content = lines(*({"context": "Founded in 1936.", "question": ASKED[1], "answers": answers},) * 2)
    assert keys(read(tmp_path, content)) == [("short_answer", answers["text"])] * 2


def test_a_statement_without_its_answer_is_an_error_and_no_title(tmp_path):
    rows = [["statement", "answer"], ["Part one", ""], *zip(STATEMENTS, ["true", "", "false"], strict=True)]
    assert list(map(bool, errors(read(tmp_path, csv_text(rows))))) == [False, True, False]
