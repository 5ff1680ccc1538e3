"""A row for each option, keys shown only by colour, and two tables on one sheet."""

import pytest

from annotation.files import Refusal, inspect_file, lint_rows, read_file
from tests.files.making import (
    ESKISTA,
    HEADER,
    ITEMS,
    KHON,
    LEGONG,
    TABLE,
    csv_text,
    english,
    native,
    read,
    workbook,
)

# Each option's question, label and text, and the question's key.
LONG = [
    (row[0], label, text, row[5]) for row in TABLE[1:] for label, text in zip("ABCD", row[1:5], strict=True)
]
LAYOUTS = {
    "question,option,correct": lambda asked, label, text, key: [asked, text, "yes" if label == key else "no"],
    "question,answer,is_correct": lambda asked, label, text, key: [asked, text, str(int(label == key))],
    "Question,Options,Correct": lambda asked, label, text, key: [
        asked * (label == "A"),
        text,
        "x" * (label == key),
    ],
    "Question,Label,Option,Answer": lambda asked, label, text, key: [asked, label, text, key],
    "Question,Letter,Option text,Is correct": lambda asked, label, text, key: [
        *(asked, label, text),
        str(int(label == key)),
    ],
    "Question,Letter,Wording,Points": lambda asked, label, text, key: [
        *(asked, label, text),
        str(int(label == key)),
    ],
    "Question,Option,Answer,Correct": lambda asked, label, text, key: [
        asked,
        label,
        text,
        "x" * (label == key),
    ],
    "Question,Option,Text,Key": lambda asked, label, text, key: [asked, label, text, key],
    "Question,Option no,Option,Key": lambda asked, label, text, key: [asked, str(ord(label) - 64), text, key],
    "Question,Option,Is correct": lambda asked, label, text, key: [asked, text, str(float(label == key))],
    "問題,選択肢,正解": lambda asked, label, text, key: [asked, text, "１" if label == key else "０"],
    "Question,Answer,Fraction": lambda asked, label, text, key: [asked, text, str(100 * (label == key))],
    "प्रश्न,विकल्प,सही उत्तर": lambda asked, label, text, key: [asked, text, "हाँ" if label == key else "नहीं"],
    "Question,Wording,Key": lambda asked, label, text, key: [asked, text, key],
    "Question,Choices,Key": lambda asked, label, text, key: [
        asked * (label == "A"),
        f"{label}) {text}",
        key * (label == "A"),
    ],
}


@pytest.mark.parametrize("header", LAYOUTS)
def test_a_row_for_each_option(tmp_path, header):
    reading = read(tmp_path, csv_text([[header], *(LAYOUTS[header](*option) for option in LONG)]))
    assert native(reading) == ITEMS
    assert [row.number for row in reading.rows] == [2, 6, 10]
    assert "a row of its own" in reading.notes[0]
    assert inspect_file(tmp_path / "items.csv")[0].row_count == 3


@pytest.mark.parametrize("marked", [True, False])
def test_a_question_on_a_row_above_its_options(tmp_path, marked):
    rows = [["Question", "Label", "Option", "Answer"]]
    for asked, label, text, key in LONG:
        rows += [[asked, "", "", "" if marked else key]] if label == "A" else []
        rows.append(["", label, text, "x" if marked and label == key else ""])
    assert native(read(tmp_path, csv_text(rows))) == ITEMS


def test_a_blank_row_among_the_options_does_not_move_the_key(tmp_path):
    rows = [["Question", "Option", "Answer"]]
    rows += [[asked, text, "C"] if label == "A" else ["", text, ""] for asked, label, text, _key in LONG]
    rows[2] = ["", "", ""]
    assert native(read(tmp_path, csv_text(rows)))[0] == (KHON[0], [KHON[1], "", *KHON[3:5]], "C")


@pytest.mark.parametrize("header", [[], [["Question", "Letter", "Wording", "Shabd", "Correct"]]])
def test_option_rows_in_unclear_columns_do_not_pass_for_questions(tmp_path, header):
    rows = [[asked, label, text, text[::-1], str(int(label == key))] for asked, label, text, key in LONG]
    with pytest.raises(Refusal, match="a row of its own"):
        read(tmp_path, csv_text(header + rows))


def test_ids_part_equal_questions_and_the_header_may_come_again(tmp_path):
    header = ["ID", "Question", "Option", "Correct"]
    rows = [[str(at // 4), "Which?", row[2], "x" * (row[1] == row[3])] for at, row in enumerate(LONG)]
    reading = read(tmp_path, csv_text([header, *rows[:8], header, *rows[8:]]))
    assert native(reading) == [("Which?", options, key) for _question, options, key in ITEMS]


@pytest.mark.parametrize("header", ["Question,Label,Option,Answer", "Question,Choices,Key"])
def test_a_key_follows_its_label_when_the_rows_were_sorted(tmp_path, header):
    rows = [LAYOUTS[header](*option) for option in LONG]
    for first in (0, 4, 8):
        for column in range(1, len(rows[0]) - 1):
            rows[first][column], rows[first + 3][column] = rows[first + 3][column], rows[first][column]
    assert native(read(tmp_path, csv_text([[header], *rows]))) == ITEMS


def test_a_missing_label_leaves_its_place_and_a_repeated_one_gives_no_key(tmp_path):
    header = ["Question", "Letter", "Option", "Answer"]
    reading = read(tmp_path, csv_text([header, *LONG[:5], *LONG[6:]]))
    assert native(reading)[1] == (ESKISTA[0], [ESKISTA[1], "", *ESKISTA[3:5]], "D")
    reading = read(tmp_path, csv_text([header, *LONG[:6], (ESKISTA[0], "D", "China", "D"), *LONG[7:]]))
    assert [key for _question, _options, key in native(reading)] == ["A", None, "B"]
    assert "row 6: The options' labels are unclear" in reading.notes[1]


@pytest.mark.parametrize("once", [True, False])
def test_the_same_question_twice_running_is_two_items(tmp_path, once):
    rows = [["Which?" * (label == "A" or not once), label * (not once), *rest] for _, label, *rest in LONG]
    reading = read(tmp_path, csv_text([["Question", "Letter", "Option", "Answer"], *rows]))
    assert native(reading) == [("Which?", options, key) for _question, options, key in ITEMS]


@pytest.mark.parametrize("last", [["Total", "", "3"], ["", "", "3"], ["", "", "checked"]])
def test_a_total_or_a_remark_does_not_turn_marks_into_keys(tmp_path, last):
    rows = [[asked, text, "1" * (label == key)] for asked, label, text, key in LONG]
    reading = read(tmp_path, csv_text([["Question", "Option", "Correct"], *rows, last]), key_base=1)
    assert native(reading) == ITEMS
    assert "row 14: Not an item" in reading.notes[1]


def test_an_odd_mark_costs_only_its_own_question_the_key(tmp_path):
    rows = [[asked, text, "1" * (label == key)] for asked, label, text, key in LONG]
    rows[2][2] = "maybe"
    reading = read(tmp_path, csv_text([["Question", "Option", "Correct"], *rows]))
    assert [key for _question, _options, key in native(reading)] == [None, "D", "B"]


def test_marks_under_unknown_headers_are_asked_about_and_can_be_mapped(tmp_path):
    rows = [["Question", "Option", "Checked", "Truth"]]
    rows += [[asked, text, "x" * (label == "A"), "x" * (label == key)] for asked, label, text, key in LONG]
    for width, named in ((3, r"C \(Checked\)\."), (4, r"C \(Checked\), D \(Truth\)\.")):
        with pytest.raises(Refusal, match=f"marks the right one: {named}"):
            read(tmp_path, csv_text(row[:width] for row in rows))
    mapping = inspect_file(tmp_path / "items.csv")[0].mapping
    assert mapping["roles"] == ["question", "options", "extra", "extra"]
    mapping["roles"][3] = "answer"
    assert native(read(tmp_path, csv_text(rows), mappings={"table": mapping})) == ITEMS


def test_options_headed_answer_keep_their_languages(tmp_path):
    rows = [["Question (Hindi)", "Question (English)", "Answer (Hindi)", "Answer (English)", "Correct"]]
    rows += [[f"{asked} कहाँ?", asked, f"देश {text}", text, "x" * (at == key)] for asked, at, text, key in LONG]
    reading = read(tmp_path, csv_text(rows))
    assert english(reading) == ITEMS
    assert reading.rows[0].record.native.options == [f"देश {text}" for text in KHON[1:5]]


def test_an_option_on_its_own_row_is_not_parted_at_its_commas(tmp_path):
    rows = [[asked, f'"{text}, north"', key] for asked, _label, text, key in LONG]
    reading = read(tmp_path, csv_text([["Question", "Option", "Answer"], *rows]))
    assert native(reading)[1] == (ESKISTA[0], [f"{text}, north" for text in ESKISTA[1:5]], "D")


def test_a_question_retyped_with_other_punctuation_stays_one_item(tmp_path):
    rows = [["question", "option", "correct"], ["Who's there?", "Me", "x"], ["Who’s there ?", "You", ""]]
    assert native(read(tmp_path, csv_text(rows))) == [("Who's there?", ["Me", "You"], "A")]


def test_two_marked_rows_give_no_key(tmp_path):
    rows = [["question", "option", "correct"], *([KHON[0], text, "x" * (text < "F")] for text in KHON[1:5])]
    (row,) = read(tmp_path, csv_text(rows)).rows
    assert (row.record.answer, [finding.code for finding in row.findings]) == (None, ["answer-missing"])


def test_a_repeated_question_with_new_options_is_not_gathered(tmp_path):
    rows = [["Which is odd?", "|".join(row[1:5]), row[5]] for row in TABLE[1:]]
    reading = read(tmp_path, csv_text([["question", "options", "answer"], *rows]))
    assert native(reading) == [("Which is odd?", options, key) for _question, options, key in ITEMS]


def test_keys_shown_by_colour_are_errors_with_their_cause(tmp_path):
    def paint(book):
        book.worksheets()[0].write(1, 1, KHON[1], book.add_format({"bg_color": "green"}))

    reading = read_file(workbook(tmp_path / "a.xlsx", {"Sheet1": [row[:5] for row in TABLE]}, paint))
    assert lint_rows(reading.rows).summary["codes"] == {"answer-missing": 3}
    assert "Colour, bold and underlining are not read" in reading.notes[0]


@pytest.mark.parametrize(
    "rows",
    [[[*HEADER, "", *HEADER], [*KHON, "", *LEGONG]], [*TABLE, [], ["", *HEADER], ["", *KHON]]],
    ids=["beside", "below"],
)
def test_two_tables_on_a_sheet_are_refused(tmp_path, rows):
    with pytest.raises(Refusal, match="to a sheet of its own"):
        read(tmp_path, csv_text(rows))


def test_unrelated_tables_in_two_languages_are_pointed_out(tmp_path):
    german = ["Wo wird getanzt?", "Peru", "Mali", "Togo", "Tschad", "C"]
    rows = [[*HEADER, "Frage", *"ABCD", "Antwort"], *([*row, *german] for row in (KHON, ESKISTA))]
    assert "two tables side by side" in read(tmp_path, csv_text(rows)).notes[0]
