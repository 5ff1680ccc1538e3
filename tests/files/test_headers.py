"""Headers in two rows, a form's prompts, a glossary's languages, and the totals under a table."""

import pytest

from annotation.files import Refusal, read_file
from tests.files.making import (
    HEADER,
    ITEMS,
    KHON,
    TABLE,
    codes,
    csv_text,
    english,
    native,
    read,
    read_table,
    workbook,
)

ORDINALS = ["First", "Second", "Third", "Fourth"]
GLOSSARY = {"english": ("en",), "native": ("translation",), "note": ()}


@pytest.mark.parametrize("merges", [[], ["A1:A2", "G1:G2"]])
@pytest.mark.parametrize("groups", [("", ""), ("Deutsch", ""), ("Inhalt", "Antwortmöglichkeiten")])
def test_columns_named_only_in_the_upper_row_are_read(tmp_path, groups, merges):
    rows = [
        ["Nr", *groups, None, None, None, "Lösung", "Schwierigkeit", "Bemerkung"],
        [None, "Frage", "A", "B", "C", "D"],
        *([number, *row, "schwer", "ok"] for number, row in enumerate(TABLE[1:], 1)),
    ]

    def merge(book):
        for cells, text in zip(merges, ("Nr", "Lösung"), strict=False):
            book.worksheets()[0].merge_range(cells, text)

    reading = read_file(workbook(tmp_path / "a.xlsx", {"Tabelle1": rows}, merge))
    assert native(reading) == ITEMS
    assert reading.rows[0].record.tags == {"difficulty": "hard"}
    assert reading.notes == ["a.xlsx, Tabelle1: Kept as extra columns: I (Bemerkung)"]


def test_language_titles_share_the_upper_row_with_the_answer(tmp_path):
    rows = [
        ["Hindi", "", "", "English", "", "", "Answer", "Dance"],
        ["Question", "A", "B", "Question", "A", "B", "", ""],
        ["कौन सा ढोल?", "बड़ा", "छोटा", "Which drum?", "Big", "Small", "B", "Garba"],
    ]
    reading = read(tmp_path, csv_text(rows))
    assert english(reading) == [("Which drum?", ["Big", "Small"], "B")]
    assert (reading.rows[0].record.language, reading.rows[0].record.tags) == ("hi", {"dance": "Garba"})
    assert reading.notes == []


def test_a_caption_over_an_unnamed_index_is_not_a_header(tmp_path):
    reading = read(tmp_path, csv_text([["Dance", "Khon"], ["", *HEADER], ["1", *KHON]]))
    assert reading.rows[0].record.tags == {}
    assert "Not an item: “Dance | Khon”" in reading.notes[0]


@pytest.mark.parametrize(
    ("question", "options", "answer"),
    [
        ("Write your question here", [f"{word} option" for word in ORDINALS], "Which option is correct?"),
        ("Your question", ["1st choice", "2nd choice", "3rd choice", "4th choice"], "What is the answer?"),
        (
            "Ihre Frage",
            [f"{w} Antwort" for w in ("Erste", "Zweite", "Dritte", "Vierte")],
            "Welche ist richtig?",
        ),
        ("Soal", [f"Pilihan {w}" for w in ("pertama", "kedua", "ketiga", "keempat")], "Mana yang benar?"),
        ("题目", [f"第{number}个选项" for number in "一二三四"], "哪个选项正确？"),
    ],
)
def test_a_forms_prompts_are_headers(tmp_path, question, options, answer):
    rows = [["Timestamp", "What is your religion?", question, *options, answer]]
    rows += [["2025-01-01", "None", *row[:5], options["ABCD".index(row[5])]] for row in TABLE[1:]]
    reading = read(tmp_path, csv_text(rows))
    assert (native(reading), codes(reading)) == (ITEMS, [[]] * 3)
    assert reading.notes == ["items.csv: Kept as extra columns: A (Timestamp), B (What is your religion?)"]


@pytest.mark.parametrize("question", ["Which is correct?", "Choose the correct answer"])
def test_an_item_that_reads_like_a_prompt_stays_an_item(tmp_path, question):
    row = [question, *(f"{word} option" for word in ORDINALS), "B"]
    assert native(read(tmp_path, csv_text([HEADER, row, KHON])))[0] == (row[0], row[1:5], "B")


@pytest.mark.parametrize(
    "footer",
    [
        ["Summe", "5"],
        ["Geprüft", "5"],
        ["", "合计", "", "", "", "", "", "5"],
        ["", "Total questions:", "5", "5", "5", "5"],
        ["รวม", "๕", "", "", "", "", "5"],
    ],
)
def test_a_total_is_a_note(tmp_path, footer):
    rows = [["No", *HEADER, "marks"], *(["1", *row] for row in TABLE[1:]), footer]
    reading = read(tmp_path, csv_text(rows))
    assert native(reading) == ITEMS
    assert "row 5: Not an item" in reading.notes[0]


@pytest.mark.parametrize(
    "row", [["2", "Total beats in Teental", "12", "14", "16", "8", "3"], ["2", "Name the drum"]]
)
def test_an_item_that_looks_like_a_total_is_kept(tmp_path, row):
    assert native(read(tmp_path, csv_text([["No", *HEADER], ["1", *KHON], row])))[1][0] == row[1]


def glossary(folder, header, columns=GLOSSARY):
    path = folder / "terms.csv"
    path.write_text(csv_text([header, ["one", "two", "three"][: len(header)]]), encoding="utf-8")
    return read_table(path, columns, [name for name in columns if name != "note"])[0][1]


@pytest.mark.parametrize("name", ["Hindi", "हिन्दी", "hi", "Deutsch", "Te Reo Māori", "தமிழ்", "Cebuano"])
def test_a_languages_name_heads_a_glossarys_native_column(tmp_path, name):
    assert glossary(tmp_path, ["ID", "English", name]) == {"english": "two", "native": "three", "note": ""}


def test_a_glossarys_own_header_comes_before_a_languages_name(tmp_path):
    assert glossary(tmp_path, ["Englisch", "Hindi", "translation"])["native"] == "three"


def test_a_glossary_in_two_other_languages_is_refused(tmp_path):
    with pytest.raises(Refusal, match="“Hindi” and “Thai” name the same column"):
        glossary(tmp_path, ["English", "Hindi", "Thai"])


def test_other_lists_take_no_column_for_a_language(tmp_path):
    assert glossary(tmp_path, ["Hindi", "role"], {"role": ()}) == {"role": "two"}
