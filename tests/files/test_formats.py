import json

import pyarrow
import pytest
import xlwt
from odf import opendocument, table, text
from pyarrow import parquet

from annotation.files import Refusal, read_file
from annotation.files.lint import lint_rows
from tests.files.making import (
    HEADER,
    ITEMS,
    KHON,
    TABLE,
    archive,
    codes,
    csv_text,
    english,
    native,
    read,
    workbook,
)

OBJECTS = [{"question": question, "options": options, "answer": key} for question, options, key in ITEMS]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(tmp_path, separator, line_end):
    assert native(read(tmp_path, csv_text(TABLE, separator).replace("\n", line_end))) == ITEMS


def test_declared_separator_keeps_row_numbers(tmp_path):
    reading = read(tmp_path, "sep=;\n" + csv_text(TABLE, ";"))
    assert (native(reading), reading.rows[0].number, reading.notes) == (ITEMS, 3, [])


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1252", "O que não é frevo?,Ação,Lenço,Bastão,Só"),
        ("cp1252", "Où est « l’an dro » ?,Été,Île,Œuf,Noël"),
        ("cp1252", "Wie groß?,Größe,Füße,Öl,Maß"),
        ("shift_jis", "阿波踊りはどこ？,青森,徳島,沖縄,長野"),
        ("gb18030", "秧歌流行于哪里？,北方,海南,西藏,台湾"),
        ("shift_jis", "エイサー?,タイコ,バチ,ハタ,カサ"),
        ("gb18030", "舞者手持什么？,刀,扇子,灯,伞"),
        ("cp1256", "ماذا يحمل الراقصون؟,مراوح,عصي,سيوف,أوشحة"),
        ("cp874", "กลองชนิดใดใช้นำการรำ,กลองใหญ่,กลองเล็ก,รำมะนา,โทน"),
        ("utf-16", "ශ්‍රී?,අ,බ,ක,ද"),
        ("utf-16-le", "Kei hea?,ā,ē,ī,ō"),
        ("utf-16-be", "Kei hea?,ā,ē,ī,ō"),
        ("utf-32", "Kei hea?,ā,ē,ī,ō"),
    ],
)
def test_encodings_are_found(tmp_path, encoding, row):
    question, *options = row.split(",")
    assert native(read(tmp_path, f"{csv_text([HEADER])}{row},B\n".encode(encoding))) == [
        (question, options, "B")
    ]


def test_named_encoding_is_used_and_checked(tmp_path):
    content = f"{csv_text([HEADER])}Kdo tančí?,a,b,c,d,B\n".encode("cp1250")
    assert native(read(tmp_path, content, encoding="cp1250"))[0][0] == "Kdo tančí?"
    with pytest.raises(Refusal, match="Line 2 is not valid utf-8"):
        read(tmp_path, content, encoding="utf-8")
    with pytest.raises(Refusal, match="“rot13” is not a text encoding"):
        read(tmp_path, content, encoding="rot13")


def test_a_byte_order_mark_outranks_the_named_encoding(tmp_path):
    content = f"{csv_text([HEADER])}Où ?,a,b,c,d,B\n".encode("utf-8-sig")
    assert native(read(tmp_path, content, encoding="cp1250"))[0][0] == "Où ?"


def test_an_accent_far_into_a_file_decides_its_encoding(tmp_path):
    plain = "".join(f"Which is number {number}?{' ' * 500},a,b,c,d,A\n" for number in range(500))
    reading = read(tmp_path, f"{csv_text([HEADER])}{plain}Which café?,a,b,c,d,B\n".encode("cp1252"))
    assert (native(reading)[-1][0], "Read as cp1252" in reading.notes[0]) == ("Which café?", True)


def test_one_broken_byte_in_utf8_is_refused_and_naming_the_encoding_finds_its_line(tmp_path):
    rows = "कथक नृत्य भारत के किस राज्य का है?,उत्तर प्रदेश,केरल,असम,ओडिशा,A\n" * 3
    content = f"{csv_text([HEADER])}{rows}".encode() + b"Wh\xe9re?,a,b,c,d,A\n"
    with pytest.raises(Refusal, match="encoding cannot be told"):
        read(tmp_path, content)
    with pytest.raises(Refusal, match="Line 5 is not valid utf-8"):
        read(tmp_path, content, encoding="utf-8")


def test_latin_utf8_that_a_broken_byte_makes_look_like_cp1252_is_reported_as_garbled(tmp_path):
    content = f"{csv_text([HEADER])}Où est née la danse ?,a,b,c,d,A\n".encode() + b"Wh\xe9re?,a,b,c,d,A\n"
    assert "mojibake" in [
        finding.code for finding in lint_rows(read(tmp_path, content).rows).items[0].findings
    ]


def test_unquoted_comma_is_reported(tmp_path):
    reading = read(tmp_path, csv_text([*TABLE, ["Who, then?", "w", "x", "y", "z", "A"]]))
    assert codes(reading) == [[], [], [], ["answer-missing", "spreadsheet-damage"]]


def test_rows_swallowed_between_two_stray_quotes_are_reported(tmp_path):
    reading = read(tmp_path, csv_text([*TABLE, ['"' + KHON[0], *KHON[1:]], KHON, [KHON[0] + '"', *KHON[1:]]]))
    assert codes(reading) == [[], [], [], ["spreadsheet-damage"]]


def test_semicolons_win_over_decimal_commas_without_a_header(tmp_path):
    reading = read(
        tmp_path, "Quantos metros, ao todo?;1,5;2,5;3,5;4,5;A\nQuantos quilos, enfim?;1,5;2,5;3,5;4,5;B\n"
    )
    assert [item[1] for item in native(reading)] == [["1,5", "2,5", "3,5", "4,5"]] * 2


def test_tab_separated_cell_may_begin_with_a_quotation(tmp_path):
    row = ['"Khon" comes from where?', *KHON[1:]]
    assert native(read(tmp_path, csv_text([HEADER, row], "\t")))[0][0] == row[0]


def test_text_is_nfc_and_otherwise_as_typed(tmp_path):
    reading = read(tmp_path, csv_text([HEADER, ["Ma\u0304ori  ? ", " a", "ශ්‍රී", "１", "x ", "A"]]))
    assert native(reading) == [("Māori  ? ", [" a", "ශ්‍රී", "１", "x "], "A")]


@pytest.mark.parametrize(
    "document",
    [
        json.dumps(OBJECTS, indent=2),
        "\n\n".join(map(json.dumps, OBJECTS)),
        json.dumps({"version": 1, "data": {"questions": OBJECTS}}),
        json.dumps({f"q{number}": item for number, item in enumerate(OBJECTS)}),
        json.dumps({key: [item[key] for item in OBJECTS] for key in OBJECTS[0]}),
        json.dumps({key: dict(enumerate(item[key] for item in OBJECTS)) for key in OBJECTS[0]}),
        json.dumps(TABLE),
        json.dumps({"questions": dict(zip("xyz", OBJECTS, strict=True))}),
        json.dumps([item | {"options": dict(zip("ABCD", item["options"], strict=True))} for item in OBJECTS]),
        json.dumps(
            [{"question": q, "choices": {"text": o, "label": [*"ABCD"]}, "answerKey": k} for q, o, k in ITEMS]
        ),
        json.dumps(
            [
                {"text": q, "answers": [{"text": t, "correct": "ABCD"[at] == k} for at, t in enumerate(o)]}
                for q, o, k in ITEMS
            ]
        ),
    ],
    ids=range(11),
)
def test_json_shapes_whatever_the_extension(tmp_path, document):
    assert native(read(tmp_path, document, "items.txt")) == ITEMS


HINDI = {"question": "कहाँ?", "options": ["यहाँ", "वहाँ"]}
IN_ENGLISH = {"question": "Where?", "options": ["Here", "There"]}


@pytest.mark.parametrize(
    "item",
    [
        {"hi": HINDI, "en": IN_ENGLISH},
        {"translations": {"English": IN_ENGLISH, "Hindi": HINDI}},
        {key: {"en": IN_ENGLISH[key], "hi": HINDI[key]} for key in HINDI},
        {"translations": [HINDI | {"language": "hi"}, IN_ENGLISH | {"language": "en"}]},
        IN_ENGLISH | {f"{key}_hi": value for key, value in HINDI.items()},
    ],
)
def test_nested_by_language(tmp_path, item):
    reading = read(tmp_path, json.dumps(item | {"answer": "B", "meta": {"country": "India"}}), "a.json")
    assert (native(reading), english(reading)) == ([(*HINDI.values(), "B")], [(*IN_ENGLISH.values(), "B")])
    assert (reading.rows[0].record.language, reading.rows[0].record.country) == ("hi", "IN")


def test_json_numbers_keep_their_spelling(tmp_path):
    reading = read(tmp_path, '{"question": "How far?", "options": [1.50, 1e3, 0, 1829], "answer": "A"}')
    assert native(reading)[0][1] == ["1.50", "1e3", "0", "1829"]


def test_json_in_a_code_fence_is_refused_as_json(tmp_path):
    with pytest.raises(Refusal, match="JSON that starts on line 1"):
        read(tmp_path, f"```json\n{json.dumps(OBJECTS)}\n```")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"question": "a?", "options": [', "starts on line 2 is broken"),
        ('{"question": "a?", "question": "b?"}', "line 2 gives “question” twice"),
        ("17", "row 2: This is not an object"),
        ('{"question": "a\\u0000"}', "row 2: A cell holds NUL"),
        ('{"question": "a?", "options": ["\\u0000", "b"]}', "row 2: A cell holds NUL"),
        ('{"question": "a\\ud83d"}', r"row 2: A cell holds U\+D83D"),
    ],
)
def test_broken_json_line_is_named(tmp_path, line, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, f"{json.dumps(OBJECTS[0])}\n{line}\n")


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for number, row in enumerate(TABLE):
        for column, value in enumerate(row):
            sheet.write(number + 2, column + 1, value)
    book.save(str(path))


def write_ods(path, formula=None):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1")
    for cells in TABLE:
        sheet.addElement(row := table.TableRow())
        for value in cells:
            row.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=value))
            if formula and value == KHON[0]:
                cell.setAttribute("formula", formula)
    document.spreadsheet.addElement(sheet)
    document.save(str(path))


def write_parquet(path):
    parquet.write_table(
        pyarrow.Table.from_pylist([item | {"answer": "ABCD".index(item["answer"])} for item in OBJECTS]), path
    )


def write_xlsx(path):
    workbook(path, {"Sheet1": TABLE})


def write_zip(path):
    archive(path, {"team/items.csv": csv_text(TABLE), "__MACOSX/team/._items.csv": b"\0\5"})


BINARY_WRITERS = [write_xls, write_ods, write_parquet, write_xlsx, write_zip]


@pytest.mark.parametrize("write", BINARY_WRITERS)
def test_binary_formats_whatever_the_extension(tmp_path, write):
    write(tmp_path / "upload")
    assert native(read_file(tmp_path / "upload")) == ITEMS


def test_translating_formula_in_ods(tmp_path):
    write_ods(tmp_path / "a.ods", "of:=GOOGLETRANSLATE([.H2])")
    assert [row.record.native.origin for row in read_file(tmp_path / "a.ods").rows] == [
        "machine_translation",
        "",
        "",
    ]


def test_zip_reads_every_table_and_notes_the_rest(tmp_path):
    members = {
        "Thailand/HBQ.xlsx": workbook(tmp_path / "a.xlsx", {"Khon": TABLE}).read_bytes(),
        "b.jsonl": "\n".join(map(json.dumps, OBJECTS)),
        "README.txt": 'Written in May.\n"Khon" is spelt so, not "Kon".\n',
        "inner.zip": b"PK",
    }
    reading = read_file(archive(tmp_path / "x", members), name="team.zip")
    assert native(reading) == ITEMS * 2
    assert reading.rows[0].place == "team.zip/Thailand/HBQ.xlsx, Khon, row 2"
    assert reading.rows[0].defaults == {"country": "TH", "question_type": "history", "dance": "Khon"}
    assert sorted(note.split(":")[0] for note in reading.notes) == [
        "team.zip/README.txt",
        "team.zip/inner.zip",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no table"), (b"%PDF-1.7", "This is PDF"), (csv_text([HEADER]), "no items under the header")],
)
def test_file_without_questions_is_refused(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, content)
