"""A row for each option, keys shown only by colour, and two tables on one sheet."""

import pytest

from annotation.files import Refusal, inspect_file, lint_rows, read_file
from tests.files.making import ESKISTA, HEADER, ITEMS, KHON, LEGONG, TABLE, csv_text, native, read, workbook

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
