"""Keys and terms written as words, and options inside the question's cell."""

import pytest

from annotation.core.records import Record, Wording
from annotation.files import ReadOptions, read_file, write_records
from tests.files.making import HEADER, ITEMS, KHON, TABLE, codes, csv_text, english, native, read, workbook

SECOND = """Option B, option (b), Option 2, The answer is B, Second option, Option B: Japan,
    Letra B, 选项B, 选项乙, B项, 答案是B, 第2项, الخيار ب, ምርጫ ለ, Réponse B, Antwort B,
    Buchstabe B, विकल्प ख, विकल्प बी, Jawaban B, 選択肢い, 正解はロです, 2番, Kōwhiringa B,
    පිළිතුර ආ, ข้อ ข, ข้อข, ข้อ ๒, ตอบ ข้อ ข, ข้อ ข. Japan"""


@pytest.mark.parametrize("key", [key.strip() for key in SECOND.split(",")])
def test_a_label_may_come_with_a_word(tmp_path, key):
    reading = read(tmp_path, csv_text([HEADER, [*KHON[:5], key]]))
    assert (reading.rows[0].record.answer, codes(reading)) == ("B", [[]])


@pytest.mark.parametrize(
    ("key", "code"),
    [
        *((key, "answer-missing") for key in ("Not B", "Vitamin B", "Option A or B", "Option F", "ไม่ใช่ ข")),
        ("Option B: Egypt", "answer-mismatch"),
    ],
)
def test_other_words_beside_a_label_are_reported(tmp_path, key, code):
    assert codes(read(tmp_path, csv_text([HEADER, KHON, [*KHON[:5], key]]))) == [[], [code]]


def test_an_options_own_text_comes_before_a_worded_label(tmp_path):
    row = ["Which shape do they form?", "Letter C", "Letter A", "A ring", "A row", "Letter A"]
    assert read(tmp_path, csv_text([HEADER, row])).rows[0].record.answer == "B"


@pytest.mark.parametrize(
    ("headers", "written", "tags"),
    [
        (["Schwierigkeit", "Fragetyp"], ["Schwer", "Geschichte"], ["hard", "history"]),
        (["难度", "题型"], ["简单", "规则"], ["easy", "rule"]),
        (["ความยาก", "ประเภท"], ["ปานกลาง", "สถานการณ์"], ["medium", "scenario"]),
        (["difficulty", "question type"], ["nicht schwer", "单选题"], ["nicht schwer", "单选题"]),
    ],
)
def test_terms_are_read_in_other_languages(tmp_path, headers, written, tags):
    record = read(tmp_path, csv_text([HEADER + headers, KHON + written])).rows[0].record
    assert [record.tags["difficulty"], record.tags["question_type"]] == tags


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_keeps_terms_and_header_like_text_as_they_are(tmp_path, format):
    tags = {"difficulty": "schwer", "question_type": "Regel"}
    record = Record(native=Wording("Question", ["A", "B", "Options", "Answer"]), answer_index=0, tags=tags)
    write_records([record], tmp_path / "export", format, 4)
    assert [row.record for row in read_file(tmp_path / "export").rows] == [record]


def inside(row, labels="ABCD", form=" {}) {}"):
    return row[0] + "".join(form.format(*pair) for pair in zip(labels, row[1:5], strict=True))


@pytest.mark.parametrize("header", [[["Question", "Answer"]], [["Frage", "Stimmt"]], []])
@pytest.mark.parametrize(
    ("labels", "form"), [("ABCD", " {}) {}"), ("abcd", "\n({}) {}"), ("กขคง", " {}. {}")]
)
def test_options_may_end_the_questions_cell(tmp_path, header, labels, form):
    rows = header + [[inside(row, labels, form), row[5]] for row in TABLE[1:]]
    reading = read_file(workbook(tmp_path / "a.xlsx", {"Sheet1": rows}))
    assert (native(reading), codes(reading)) == (ITEMS, [[]] * 3)


def test_statements_and_initials_are_not_taken_for_the_options(tmp_path):
    question = "1. Khon is masked. 2. Khon is Thai. Who wrote so?"
    row = [question, "A. Smith", "B. Jones", "C. Brown", "D. Green"]
    rows = [["Question", "Region", "Writer", "Week", "Answer"], [inside(row), "North", "x", "y", "B"]]
    assert native(read(tmp_path, csv_text(rows))) == [(question, row[1:], "B")]


def test_both_languages_may_hold_their_options_and_a_row_may_lack_them(tmp_path):
    rows = [["प्रश्न", "Question", "Answer"], ["कौन सा? क) ढोल ख) तबला", "Which? A) Dhol B) Tabla", "B"]]
    rows += [rows[1], ["कहाँ?", "Where?", "A"]]
    mapping = {"header_row": 1, "roles": ["question", "question_en", "answer"]}
    path = workbook(tmp_path / "a.xlsx", {"Sheet1": rows})
    for options in (ReadOptions(), ReadOptions(mappings={"Sheet1": mapping})):
        reading = read_file(path, options)
        assert native(reading)[1:] == [("कौन सा?", ["ढोल", "तबला"], "B"), ("कहाँ?", [], None)]
        assert english(reading)[0] == ("Which?", ["Dhol", "Tabla"], "B")


def test_a_question_keeps_its_labels_when_options_have_columns(tmp_path):
    row = ["Put in order: a) bow b) turn", "ab", "ba", "aa", "bb", "A"]
    assert native(read(tmp_path, csv_text([HEADER, row]))) == [(row[0], row[1:5], "A")]
