"""Workbooks with a sheet for each language."""

import pytest

from annotation.files import ReadOptions, inspect_file, read_file
from tests.files.making import HEADER, ITEMS, TABLE, codes, english, native, workbook


def sheet(word, keys, ids=None):
    rows = [[f"{word} {number}?", "w", "x", "y", "z", key] for number, key in enumerate(keys)]
    return (
        [["ID", *HEADER], *([id, *row] for id, row in zip(ids, rows, strict=True))]
        if ids
        else [HEADER, *rows]
    )


def book(folder, **sheets):
    return workbook(folder / "a.xlsx", sheets)


def questions(reading):
    return [(row.record.native.question, row.record.english.question) for row in reading.rows]


@pytest.mark.parametrize("name", ["English", "EN", "Englisch", "English version", "Questions (English)"])
def test_a_lone_english_sheet_fills_the_english_side(tmp_path, name):
    reading = read_file(book(tmp_path, **{name: TABLE}))
    assert english(reading) == ITEMS
    assert not reading.rows[0].record.native
    assert "dance" not in reading.rows[0].defaults


def test_a_dance_with_english_in_its_name_states_no_language(tmp_path):
    assert native(read_file(book(tmp_path, **{"English country dance": TABLE}))) == ITEMS


def test_sheets_are_paired_by_keys_and_a_slip_is_reported(tmp_path):
    reading = read_file(book(tmp_path, English=sheet("Which", "ABCDA"), Deutsch=sheet("Welche", "ABDDA")))
    assert questions(reading) == [(f"Welche {number}?", f"Which {number}?") for number in range(5)]
    assert codes(reading) == [[], [], ["answer-mismatch"], [], []]
    assert "D here, but C in English, row 4" in reading.rows[2].findings[0].message
    assert {(row.sheet, row.record.language) for row in reading.rows} == {("Deutsch", "de")}
    assert "Paired with “Deutsch”" in reading.notes[0]


def test_ids_pair_rows_in_any_order_and_one_sheet_may_lack_keys(tmp_path):
    path = book(tmp_path, Hindi=sheet("कौन", ["", ""], "pq"), English=sheet("Which", "AB", "qp"))
    reading = read_file(path)
    assert questions(reading) == [("कौन 0?", "Which 1?"), ("कौन 1?", "Which 0?")]
    assert [row.record.answer for row in reading.rows] == ["B", "A"]
    hindi, twin = inspect_file(path)
    assert (hindi.rows, twin.rows, twin.notes) == (reading.rows, [], reading.notes)


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        (sheet("Which", "ABCD"), sheet("Welche", "ABC"), "One has 4 items and the other 3"),
        (sheet("Which", "ABCD"), sheet("Welche", "BCDA"), "same ids"),
        (sheet("Which", "AAAA"), sheet("Welche", "AAAA"), "same ids"),
        (sheet("Which", "AB"), sheet("Welche", "AB"), "same ids"),
        (sheet("Which", "ABCDABCDAB"), sheet("Welche", "ABCDABCDBA"), "same ids"),
        (sheet("Which", "ABCD", "1234"), sheet("Welche", "ACDB", "1234"), "same ids"),
        (sheet("Which", "ABCD", "1234"), sheet("Welche", "ABCD", "2345"), "same ids"),
    ],
)
def test_sheets_that_may_differ_stay_apart_with_a_note(tmp_path, one, other, cause):
    reading = read_file(book(tmp_path, English=one, Deutsch=other))
    assert len(reading.rows) == len(one) + len(other) - 2
    assert not any(row.record.native and row.record.english for row in reading.rows)
    assert "Not paired with “Deutsch”" in reading.notes[0] and cause in reading.notes[0]


def test_of_several_languages_the_named_one_is_paired(tmp_path):
    path = book(
        tmp_path, English=sheet("Which", "ABC"), Deutsch=sheet("Was", "ABC"), Thai=sheet("อะไร", "ABC")
    )
    assert [len(row.translations) for row in read_file(path).rows] == [1, 1, 1]
    assert questions(read_file(path, ReadOptions("th")))[::3] == [("Was 0?", ""), ("อะไร 0?", "Which 0?")]
