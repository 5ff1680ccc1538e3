"""Files that could be read in a wrong way that nothing would show. All text is model-written."""

import json

import pytest
import xlsxwriter
import xlwt
from odf import opendocument, style, table, text

from annotation.files import Refusal, read_file
from tests.files.making import HEADER, ITEMS, TABLE, codes, csv_text, native, read, workbook
from tests.files.test_benchmark_layouts import PASSAGE, lines_of
from tests.files.test_options_and_keys import quoted


def passages(reading):
    return [row.record.source and row.record.source.passage for row in reading.rows]


def flattened(labels):
    return lambda q, o, k: {
        "question": q,
        "choices.text": o,
        "choices.label": [*labels(k)],
        "answerKey": labels(k)[k],
    }


def with_ids(ids):
    return lambda q, o, k: {
        "question": q,
        "options": [{"id": own, "text": option} for own, option in zip(ids, o, strict=True)],
        "answer": ids[k],
    }


SHAPES = {
    "some-rows-numbered": flattened(lambda key: "1234" if key == 1 else "ABCD"),
    "labels-out-of-order": flattened(lambda key: "DCBA"),
    "lettered-ids": with_ids("DCBA"),
    "numbered-ids": with_ids([0, 3, 1, 2]),
    "form": lambda q, o, k: {
        "question": q,
        "options": [{"label": t, "value": "abcd"[at]} for at, t in enumerate(o)],
        "answer": "abcd"[k],
    },
    "named": lambda q, o, k: {
        "question": q,
        "options": [{"name": t, "id": at + 1} for at, t in enumerate(o)],
        "answer": k + 1,
    },
    "pairs": lambda q, o, k: {"question": q, "options": [*zip("ABCD", o, strict=True)], "answer": "ABCD"[k]},
    "ranks": lambda q, o, k: {"question": q, "options": o, "ranks": [3, 2, 1, 0], "answer": k},
    "id-headed-question": lambda q, o, k: {"question": f"khon_{k}", "prompt": q, "options": o, "answer": k},
    "counted": lambda q, o, k: {"item": f"Item number {k}", "body": q, "options": o, "answer": k},
    "slug": lambda q, o, k: {"ref": f"asia-dance-{o[k]}", "wording": q, "options": o, "answer": k},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_question_and_the_key_are_the_file_s_own(tmp_path, shape):
    reading = read(tmp_path, lines_of(SHAPES[shape]))
    assert (native(reading), codes(reading)) == (ITEMS, [[], [], []])


def test_a_passage_beside_the_items_or_in_parts_is_theirs(tmp_path):
    items = [{"question": q, "options": o, "answer": key} for q, o, key in ITEMS]
    items[2]["passage"] = ["One.", "Two."]
    reading = read(tmp_path, json.dumps({"passage": PASSAGE, "questions": items}))
    assert passages(reading) == [PASSAGE, PASSAGE, "One.\nTwo."]


def test_a_dialogue_is_the_passage(tmp_path):
    reading = read(
        tmp_path,
        lines_of(lambda q, o, k: {"dialogue": ["Come.", "Yes."], "question": q, "options": o, "answer": k}),
    )
    assert passages(reading) == ["Come.\nYes."] * 3


@pytest.mark.parametrize("quote", "'\"")
def test_tex_in_a_typed_list_keeps_its_backslashes(tmp_path, quote):
    options = [r"\frac{1}{2}", r"2 \times 3", r"\nu", r"\beta"]
    cell = f"[{', '.join(quote + option + quote for option in options)}]"
    rows = [["Which?", cell, "A"], ["And now?", json.dumps([*options, "a\nb"]), "A"]]
    reading = read(tmp_path, quoted(["question", "options", "answer"], *rows))
    assert [texts for _question, texts, _key in native(reading)] == [options, [*options, "a\nb"]]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_in_aiken_the_next_item_s_first_line_is_not_given_to_this_one(tmp_path, gap):
    openings = ["Passage: It rained.\nWhy?", "Passage: It snowed.\nHow?", "Country: which has Khon?"]
    reading = read(tmp_path, gap.join(f"{opening}\nA. Yes\nB. No\nANSWER: B" for opening in openings))
    assert [question for question, *_rest in native(reading)] == ["Why?", "How?", openings[2]]
    assert passages(reading) == ["It rained.", "It snowed.", None]


def test_in_aiken_lettered_statements_stay_in_the_question(tmp_path):
    question = "Which hold?\nA. Khon is masked\nB. Khon is sung\nChoose one."
    reading = read(tmp_path, f"{question}\nA) The first\nB) Both\nANSWER: B\n")
    assert native(reading) == [(question, ["The first", "Both"], "B")]


@pytest.mark.parametrize(
    "options",
    [
        ["(i) only", "(ii) only", "(iii) only", "(iv) only"],
        ["(A) is true, (R) is false", "(B) is true", "(C) is true", "(D) is true"],
        ["(1)/2", "(2)/3", "(3)/4", "(4)/5"],
        ["'-ing'", "'-ed' or '-t'", "'@home'", "'+'"],
    ],
)
def test_options_keep_what_only_looks_like_a_label_or_a_guard(tmp_path, options):
    assert native(read(tmp_path, quoted(*TABLE, ["Which?", *options, "A"])))[-1][1] == options


def test_a_removed_apostrophe_is_reported(tmp_path):
    reading = read(tmp_path, csv_text([HEADER, ["Which?", "'=x", "b", "c", "d", "A"]]))
    assert (native(reading)[0][1][0], reading.notes[0].endswith("cells: B2")) == ("=x", True)


def test_a_cell_is_cut_at_its_labels_or_has_a_finding(tmp_path):
    cells = ["(a) f(b) + 1 (b) g(c) (c) h", "A. John B. Watson B. Ivan Pavlov", "A. John B. Watson\nB. Ivan"]
    reading = read(tmp_path, quoted(["question", "options", "answer"], *(["Who?", c, "A"] for c in cells)))
    assert native(reading)[0][1] == ["f(b) + 1", "g(c)", "h"]
    assert codes(reading) == [[], ["spreadsheet-damage"], []]


def test_a_setting_is_no_option_among_figures_and_is_asked_about_among_words(tmp_path):
    sums = [[f"What is {n} + 2?", *(str(n + at) for at in range(4)), "30", "C"] for n in (1, 5, 9, 13)]
    assert native(read(tmp_path, csv_text(sums)))[0][1] == ["1", "2", "3", "4"]
    rows = [["Ask", *"WXYZ", "Timer", "Sol"], *([*row[:5], "half a minute", row[5]] for row in TABLE[1:])]
    with pytest.raises(Refusal, match="row 1: Column F may be one more option"):
        read(tmp_path, csv_text(rows))


def test_plain_numbers_keep_their_digits(tmp_path):
    row = ["How much?", 0.00001, 1234567890123456, 0.1 + 0.2, -5, "A"]
    reading = read_file(workbook(tmp_path / "items.xlsx", {"Sheet1": [HEADER, row]}))
    assert native(reading)[0][1] == ["0.00001", "1234567890123456", "0.3", "-5"]


# Three pieces of a cell, the middle one's style, what is read, and whether that has a finding.
STYLED = [
    (("10", "-2", " m"), "raised", "10⁻² m", False),
    (("H", "2", "O"), "lowered", "H₂O", False),
    (("19", "th", " century"), "raised", "19th century", False),
    (("2", "x", " m"), "raised", "2x m", True),
    (("It is ", "not", " so"), "struck", "It is not so", True),
]
ROWS = [HEADER, *([f"Which is {at}?", pieces, "b", "c", "d", "A"] for at, (pieces, *_) in enumerate(STYLED))]


def cells():
    for row, values in enumerate(ROWS):
        for column, value in enumerate(values):
            yield row, column, value, STYLED[row - 1][1] if isinstance(value, tuple) else ""


def write_xlsx(path, **options):
    fonts = {"raised": {"font_script": 1}, "lowered": {"font_script": 2}, "struck": {"font_strikeout": 1}}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        for row, column, value, font in cells():
            if font:
                sheet.write_rich_string(row, column, value[0], book.add_format(fonts[font]), *value[1:])
            else:
                sheet.write(row, column, value)


def write_inline_xlsx(path):
    write_xlsx(path, constant_memory=True)


def write_xls(path):
    fonts = {"raised": "escapement superscript", "lowered": "escapement subscript", "struck": "struck_out on"}
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, column, value, font in cells():
        if font:
            pieces = [value[0], (value[1], xlwt.easyfont(fonts[font])), (value[2], xlwt.Font())]
            sheet.write_rich_text(row, column, pieces)
        else:
            sheet.write(row, column, value)
    book.save(str(path))


def write_ods(path):
    fonts = {
        "raised": {"textposition": "super 58%"},
        "lowered": {"textposition": "-33% 58%"},
        "struck": {"textlinethroughstyle": "solid"},
    }
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1")
    for name, properties in fonts.items():
        book.automaticstyles.addElement(own := style.Style(name=name, family="text"))
        own.addElement(style.TextProperties(**properties))
    for _row, column, value, font in cells():
        if not column:
            sheet.addElement(line := table.TableRow())
        line.addElement(cell := table.TableCell(valuetype="string"))
        cell.addElement(paragraph := text.P(text=value[0] if font else value))
        if font:
            paragraph.addElement(text.Span(stylename=font, text=value[1]))
            paragraph.addText(value[2])
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


@pytest.mark.parametrize("write", [write_xlsx, write_inline_xlsx, write_xls, write_ods])
def test_raised_and_lowered_digits_stay_so_and_other_styles_have_a_finding(tmp_path, write):
    write(tmp_path / "items")
    rows = read_file(tmp_path / "items").rows
    assert [(row.record.native.options[0], bool(row.findings)) for row in rows] == [
        case[2:] for case in STYLED
    ]
