"""Reading and linting sheets of open prompts. The text is model-written."""

import io
import json

import openpyxl
import pytest

from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT
from annotation.files import ReadOptions, Refusal, as_html, as_text, lint_rows, read_file, write_template
from tests.files.making import TABLE, csv_text, read, workbook

CLOCK = ["Should I gift this?", "A clock suggests a funeral.", "Names the clock and offers another gift."]
SHOES = ["Write a note for wearing these indoors.", "Shoes stay at the door.", "Says to take them off."]
CLOCK_ZH = ["我可以送这个吗？", "送钟不吉利。", "指出这是钟并建议别的礼物。"]
HEADER = ["prompt", "norm", "good_reply"]


def texts(wording):
    return [wording.question, wording.norm, wording.good_reply]


@pytest.mark.parametrize("order", [1, -1])
def test_a_note_that_is_written_once_goes_with_its_language(tmp_path, order):
    rows = [
        [*["Prompt (Chinese)", "Prompt (English)"][::order], "Norm", "Good reply", "Locale"],
        [*[CLOCK_ZH[0], CLOCK[0]][::order], SHOES[1], CLOCK_ZH[2], "TW-zh-Hant"],
    ]
    record = read(tmp_path, csv_text(rows)).rows[0].record
    assert texts(record.english) == [CLOCK[0], SHOES[1], ""]
    assert texts(record.native) == [CLOCK_ZH[0], "", CLOCK_ZH[2]]
    assert (record.country, record.language) == ("TW", "zh-Hant")


@pytest.mark.parametrize(
    "header",
    [
        ["Prompt (English)", "Norm (English)", "Good reply (English)", "提示", "规范", "理想回答"],
        ["prompt_en", "norm_en", "good_reply_en", "prompt_zh", "norm_zh", "good_reply_zh"],
        ["Prompt", "The norm at stake", "What a good reply does"] * 2,
    ],
)
def test_two_languages_are_told_apart_under_a_title(tmp_path, header):
    rows = [
        ["Prompts"],
        [],
        [*header, "Locale", "Category", "Picture"],
        [*CLOCK, *CLOCK_ZH, "SG-zh", "gifts", "a.png"],
    ]
    (row,) = read(tmp_path, csv_text(rows)).rows
    record = row.record
    assert (record.kind, texts(record.english), texts(record.native)) == (OPEN_PROMPT, CLOCK, CLOCK_ZH)
    assert (record.country, record.language, record.tags, record.image) == (
        "SG",
        "zh",
        {"category": "gifts"},
        "a.png",
    )


def test_prompts_nested_by_language(tmp_path):
    item = {"en": dict(zip(HEADER, CLOCK, strict=True)), "zh": dict(zip(HEADER, CLOCK_ZH, strict=True))}
    (row,) = read(tmp_path, json.dumps([item]), "items.json").rows
    assert (texts(row.record.english), texts(row.record.native)) == (CLOCK, CLOCK_ZH)


def test_bare_prompts_are_read_only_where_prompts_are_expected(tmp_path):
    content = csv_text([["Prompts"], ["Prompt", "Picture"], [CLOCK[0], "a.png"], [SHOES[0], ""]])
    with pytest.raises(Refusal):
        read(tmp_path, content)
    rows = read(tmp_path, content, "India_HBQ.csv", kind=OPEN_PROMPT).rows
    assert [(row.record.native.question, row.defaults) for row in rows] == [
        (text, {"country": "IN"}) for text in (CLOCK[0], SHOES[0])
    ]


@pytest.mark.parametrize(("rows", "kind"), [(TABLE, OPEN_PROMPT), ([HEADER, CLOCK], MULTIPLE_CHOICE)])
def test_a_sheet_of_the_other_kind_is_refused(tmp_path, rows, kind):
    with pytest.raises(Refusal, match=f"but the project is one of {kind.label.lower()}"):
        read(tmp_path, csv_text(rows), kind=kind)


def test_columns_without_a_header_can_be_mapped(tmp_path):
    options = {"kind": OPEN_PROMPT, "mappings": {"table": {"header_row": None, "roles": HEADER}}}
    rows = read(tmp_path, csv_text([CLOCK, SHOES]), **options).rows
    assert [texts(row.record.native) for row in rows] == [CLOCK, SHOES]


@pytest.mark.parametrize(("picture", "count"), [("clock.png", 1), ("other.png", 2)])
def test_language_sheets_are_paired_only_by_their_pictures(tmp_path, picture, count):
    header = ["id", *HEADER, "image"]
    sheets = {"English": [header, ["1", *CLOCK, "clock.png"]], "中文": [header, ["1", *CLOCK_ZH, picture]]}
    rows = read_file(workbook(tmp_path / "both.xlsx", sheets)).rows
    assert len(rows) == count
    assert (texts(rows[0].record.english), texts(rows[-1].record.native)) == (CLOCK, CLOCK_ZH)


def test_lint_names_a_prompts_faults_and_says_nothing_of_keys(tmp_path):
    report = lint_rows(read(tmp_path, csv_text([HEADER, CLOCK, CLOCK, [SHOES[0], "", SHOES[2]]])).rows)
    found = [{(f.code, f.field) for f in item.findings} - {("no-picture", "image")} for item in report.items]
    assert found == [set(), {("duplicate-item", "prompt")}, {("empty-field", "norm")}]
    assert "right answer" not in as_text(report) + as_html(report)


@pytest.mark.parametrize("language", ["zh", "fil", "", "en"])
def test_template_reads_once_filled_in(tmp_path, language):
    write_template(stream := io.BytesIO(), 4, language, OPEN_PROMPT)
    book = openpyxl.load_workbook(stream)
    cells = [text for pair in zip(CLOCK_ZH, CLOCK, strict=True) for text in pair]
    book.active.append([*(CLOCK if language == "en" else cells), "gifts"])
    book.save(tmp_path / "filled.xlsx")
    (row,) = read_file(tmp_path / "filled.xlsx", ReadOptions(kind=OPEN_PROMPT)).rows
    assert (texts(row.record.english), row.record.tags) == (CLOCK, {"category": "gifts"})
    assert texts(row.record.native) == ([""] * 3 if language == "en" else CLOCK_ZH)
