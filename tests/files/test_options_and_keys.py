import csv
import io

import pytest

from annotation.files import Refusal
from tests.files.making import HEADER, ITEMS, TABLE, codes, csv_text, english, native, read

PLACES = ["Kerala", "Assam", "Odisha", "Punjab"]


def quoted(*rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def answers(reading):
    return "".join(row.record.answer or "-" for row in reading.rows)


def with_keys(keys, header=HEADER, options=PLACES):
    return quoted(header, *([f"Question {number}?", *options, key] for number, key in enumerate(keys)))


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("['a b' 'c' 'd']", ["a b", "c", "d"]),
        ("""["l'eau", 'dit "oui"', 'a\\nb']""", ["l'eau", 'dit "oui"', "a\nb"]),
        ("['l'eau', 'le feu']", ["l'eau", "le feu"]),
        ("[Kathak, Odissi]", ["Kathak", "Odissi"]),
        ("{'B': 'y', 'A': 'x'}", ["x", "y"]),
        ("(a) x; (b) y; (c) Both (a) and (b)", ["x", "y", "Both (a) and (b)"]),
        ("A) Plan B) is off, B) y, C) z", ["Plan B) is off", "y", "z"]),
        ("A. J. B. Smith\nB. Vitamin C.\nC. z", ["J. B. Smith", "Vitamin C.", "z"]),
        ("1. 2.5 m 2. 3.5 m 3. 4 m", ["2.5 m", "3.5 m", "4 m"]),
        ("A) x, B) y, D) z", ["x", "y", "", "z"]),
        ("A - x B - y", ["x", "y"]),
        ("ก. หนึ่ง ข. สอง", ["หนึ่ง", "สอง"]),
        ("x\ny, z\nw", ["x", "y, z", "w"]),
        ("1,000; 2,000", ["1,000", "2,000"]),
    ],
)
def test_options_in_one_cell(tmp_path, cell, options):
    reading = read(tmp_path, quoted(["question", "options", "answer"], ["Which?", cell, "B"]))
    assert native(reading) == [("Which?", options, "B")]


@pytest.mark.parametrize(
    "options",
    [
        ["A. Smith", "B. Jones", "C. Lee", "D. Kim"],
        ["1.5", "2.5", "3.5", "4.5"],
        ["1-2", "2-3", "3-4", "4-5"],
        ["(A) and (B)", "(B) only", "neither", "both"],
        ["(A)", "(B)", "(C)", "(D)"],
    ],
)
def test_prefixes_that_are_not_labels_stay(tmp_path, options):
    assert native(read(tmp_path, quoted(*TABLE, ["Who?", *options, "A"])))[3][1] == options


@pytest.mark.parametrize(("key", "found"), [("A", ["answer-mismatch"]), ("C", []), ("A) Kerala", [])])
def test_a_key_that_could_mean_a_column_or_another_option_s_prefix_is_an_error(tmp_path, key, found):
    reading = read(tmp_path, with_keys([key], options=["B) Assam", "A) Kerala", "C) Odisha", "D) Punjab"]))
    assert codes(reading) == [found]
    assert answers(reading) == {"A) Kerala": "B"}.get(key, key)


def test_prefixes_go_when_the_sheet_uses_them(tmp_path):
    labelled = [f"{letter}. {place}" for letter, place in zip("ABCD", PLACES, strict=True)]
    assert native(read(tmp_path, with_keys(["C. Odisha"], options=labelled)))[0][1:] == (PLACES, "C")


@pytest.mark.parametrize(
    "key",
    [
        "c",
        " (C) ",
        "C.",
        "Ｃ",
        "Option C",
        "C) Odisha",
        "C - Odisha",
        "C Odisha",
        "odisha.",
        "ग",
        "ج",
        "ค",
        "ウ",
        "丙",
        "ሐ",
        "iii",
        "Answer: C",
        "(3) Odisha",
    ],
)
def test_ways_to_write_a_key(tmp_path, key):
    reading = read(tmp_path, with_keys([key]))
    assert (answers(reading), codes(reading)) == ("C", [[]])


@pytest.mark.parametrize("key", ["E", "A, C", "A/C", "AC", "Goa", "?", "-1", "A) and C)", "2"])
def test_unusable_key_is_never_guessed(tmp_path, key):
    reading = read(tmp_path, with_keys(["A", "B", key]))
    assert (answers(reading), codes(reading)[2]) == ("AB-", ["answer-missing"])


def test_label_and_text_that_disagree(tmp_path):
    (row,) = read(tmp_path, with_keys(["B) Odisha"])).rows
    assert [finding.code for finding in row.findings] == ["answer-mismatch"]
    assert "both option B and option C" in row.findings[0].message


def test_numbered_keys(tmp_path):
    assert answers(read(tmp_path, with_keys(["1.0", "4.0", "9"]))) == "AD-"
    assert answers(read(tmp_path, with_keys("132"), key_base=0)) == "BDC"
    assert answers(read(tmp_path, with_keys("132"), key_base=1)) == "ACB"
    assert answers(read(tmp_path, with_keys("132", [*HEADER[:5], "answer_index"]))) == "BDC"
    numbered = ["question", "Option 1", "Option 2", "Option 3", "Option 4", "answer"]
    assert answers(read(tmp_path, with_keys("132", numbered))) == "ACB"


@pytest.mark.parametrize("keys", ["132", "042"])
def test_numbers_that_show_no_base_are_refused(tmp_path, keys):
    with pytest.raises(Refusal, match=r"row 2: The answer .* could count from 0 or from 1"):
        read(tmp_path, with_keys(keys))


def test_number_that_is_both_a_text_and_a_position_is_refused(tmp_path):
    with pytest.raises(Refusal, match="option's text or its position"):
        read(tmp_path, with_keys("14", options="4312"))
    assert answers(read(tmp_path, with_keys("14", [*HEADER[:5], "answer text"], "4312"))) == "CA"
    assert answers(read(tmp_path, with_keys(["12", "2"], options=["2", "8", "12", "1"]))) == "CA"


def test_letter_is_a_label_even_when_options_are_letters(tmp_path):
    assert answers(read(tmp_path, with_keys("AB", options="BADC"))) == "AB"


def test_the_key_column_that_fits_wins(tmp_path):
    rows = [[*row[:5], "checked", row[5], ""] for row in TABLE[1:]]
    reading = read(tmp_path, quoted([*HEADER[:5], "answer", "label", "correct answer"], *rows))
    assert (native(reading), codes(reading)) == (ITEMS, [[], [], []])
    assert reading.notes == ["items.csv: Kept as extra columns: F (answer)"]


def test_option_columns_follow_their_labels(tmp_path):
    assert native(read(tmp_path, csv_text([row[::-1] for row in TABLE]))) == ITEMS


def test_spare_option_column_is_no_option_but_a_gap_is(tmp_path):
    rows = [[*row[:5], "", row[5]] for row in TABLE[1:]]
    rows += [["Five?", *"vwxyz", "E"], ["Gap?", *"wxy", "", "", "A"]]
    reading = read(tmp_path, quoted(["question", *"ABCDE", "answer"], *rows))
    assert native(reading) == [*ITEMS, ("Five?", [*"vwxyz"], "E"), ("Gap?", [*"wxy", ""], "A")]


def test_right_answer_beside_distractors(tmp_path):
    reading = read(tmp_path, "question,distractor1,distractor2,correct_answer\nWhere?,Peru,Mali,India\n")
    assert native(reading) == [("Where?", ["India", "Peru", "Mali"], "A")]


@pytest.mark.parametrize(
    "rows",
    [
        TABLE[1:],
        [["Dances of the world"], *TABLE[1:]],
        [[str(number), *row] for number, row in enumerate(TABLE[1:], 1)],
        [[row[5], *row[:5]] for row in TABLE[1:]],
        [[row[0], row[5], *row[1:5]] for row in TABLE[1:]],
        [[*row, "Because it is so."] for row in TABLE[1:]],
        [["Kysymys", "Eka", "Toka", "Kolmas", "Neljäs", "Vastaus"], *TABLE[1:]],
        [["Kysymys", *"ABCD", "Vastaus"], *TABLE[1:]],
        [["", *HEADER], *([str(number), *row] for number, row in enumerate(TABLE[1:]))],
    ],
    ids=range(9),
)
def test_columns_are_inferred_from_their_cells(tmp_path, rows):
    assert native(read(tmp_path, csv_text(rows))) == ITEMS


def test_faulty_rows_are_items_and_stray_rows_are_notes(tmp_path):
    rows = [["Part two"], ["Who dances?"], ["", *PLACES, "A"], ["Total", "3"], ["Sum", "", "", "", "", "7"]]
    reading = read(tmp_path, csv_text([*TABLE, *rows]))
    assert [row.number for row in reading.rows] == [2, 3, 4, 6, 7]
    assert [note.split(":")[0] for note in reading.notes] == [
        f"items.csv, row {number}" for number in (5, 8, 9)
    ]


def test_one_language_is_native_unless_declared_english(tmp_path):
    assert read(tmp_path, csv_text(TABLE), language="mi").rows[0].record.language == "mi"
    own_field = [[*row, "English" if number else "language"] for number, row in enumerate(TABLE)]
    for reading in (
        read(tmp_path, csv_text(TABLE), language="en"),
        read(tmp_path, csv_text(own_field), language="fr"),
        read(tmp_path, csv_text([["question_en", *HEADER[1:]], *TABLE[1:]])),
    ):
        assert english(reading) == ITEMS
        assert (bool(reading.rows[0].record.native), reading.rows[0].record.language) == (False, "en")


@pytest.mark.parametrize(
    ("cell", "code"),
    [("lk", "LK"), ("Sri Lanka", "LK"), ("Brasil", "BR"), ("भारत", "IN"), ("Atlantis", "Atlantis")],
)
def test_country_becomes_its_code(tmp_path, cell, code):
    assert read(tmp_path, csv_text([[*HEADER, "Country"], [*TABLE[1], cell]])).rows[0].record.country == code


def test_stray_roman_numeral_is_an_option_s_text_first(tmp_path):
    assert (
        answers(read(tmp_path, with_keys(["A", "B", "I"], options=["I only", "II only", "I", "II"]))) == "ABC"
    )


def test_first_item_is_no_header_though_its_options_are_header_words(tmp_path):
    row = ["What does a quiz begin with?", "Question", "Answer", "Options", "Dance", "A"]
    assert native(read(tmp_path, csv_text([row, *TABLE[1:]])))[0] == (row[0], row[1:5], "A")


def test_numbered_question_without_options_is_an_item(tmp_path):
    reading = read(tmp_path, csv_text([["No.", *HEADER], ["1", *TABLE[1]], ["2", "Name the drum"], ["3"]]))
    assert [row.number for row in reading.rows] == [2, 3]
