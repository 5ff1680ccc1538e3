"""Seeing what was detected, correcting it, and reading tables that are not questions."""

import json

import pytest

from annotation.files import ReadOptions, Refusal, inspect_file, read_file
from tests.files.making import HEADER, ITEMS, TABLE, csv_text, native, read, read_table, workbook

ROLES = ["question", "option", "option", "option", "option", "answer"]
PEOPLE = {"username": ["user", "login"], "email": ["e-mail address"], "role": []}


def test_view_shows_columns_mapping_and_first_rows(tmp_path):
    path = workbook(tmp_path / "upload", {"Khon": [["Title"], *TABLE], "Read me": [["One row a question."]]})
    items, other = inspect_file(path, name="Thailand.xlsx")
    assert items.mapping == {"header_row": 2, "roles": ROLES, "skip": False}
    assert items.columns[1] == ("B", "A", ["Thailand", "France", "Germany"], "option")
    assert (items.key, items.row_count, items.problem, native(items)) == ("Khon", 3, "", ITEMS)
    assert items.defaults == {"country": "TH", "dance": "Khon"}
    assert (other.mapping["skip"], other.problem) == (True, "")
    stored = json.loads(json.dumps({view.key: view.mapping for view in (items, other)}))
    assert native(read_file(path, ReadOptions(mappings=stored))) == ITEMS


def test_doubt_is_shown_and_a_role_settles_it(tmp_path):
    (path := tmp_path / "a.csv").write_text(csv_text([HEADER, [*TABLE[1][:5], "1"]]))
    (view,) = inspect_file(path)
    assert "could count from 0 or from 1" in view.problem
    options = ReadOptions(mappings={view.key: view.mapping | {"roles": [*ROLES[:5], "answer_number"]}})
    assert inspect_file(path, options)[0].problem == ""
    assert native(read_file(path, options)) == ITEMS[:1]


def test_table_that_detection_gives_up_on_can_be_mapped(tmp_path):
    content = "one,two,three\nKhon,mask,drum\n"
    with pytest.raises(Refusal, match="No column holds the question"):
        read(tmp_path, content)
    mapping = {"header_row": 1, "roles": ROLES[:3]}
    assert native(read(tmp_path, content, mappings={"table": mapping})) == [("Khon", ["mask", "drum"], None)]


def test_skipped_sheet_is_noted(tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"New": TABLE, "Old": TABLE})
    reading = read_file(path, ReadOptions(mappings={"Old": {"skip": True}}))
    assert {row.sheet for row in reading.rows} == {"New"}
    assert reading.notes[0].startswith("a.xlsx, Old: Not read")


def test_json_appears_with_dotted_keys(tmp_path):
    (path := tmp_path / "a.json").write_text(
        '[{"fr": {"question": "Où ?", "options": ["x", "y"]}, "answer": "A"}]'
    )
    assert [(column.header, column.role) for column in inspect_file(path)[0].columns] == [
        ("fr.question", "question"),
        ("fr.options", "options"),
        ("answer", "answer"),
    ]


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"header_row": "1"}, "must be a row's number"),
        ({"header_row": 1, "roles": ROLES[:2]}, "each of the 6 columns"),
        ({"header_row": 1, "roles": [*ROLES[:5], "key"]}, "“key” is not a column's role"),
        ({"header_row": 1, "roles": [*ROLES[:5], "question"]}, "2 columns have the role “Question”"),
    ],
)
def test_faulty_mapping_is_explained(tmp_path, mapping, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, csv_text(TABLE), mappings={"table": mapping})
    assert cause in inspect_file(tmp_path / "items.csv", ReadOptions(mappings={"table": mapping}))[0].problem


def test_people_come_through_the_same_decoding(tmp_path):
    (path := tmp_path / "upload").write_bytes(
        "Equipe;\n LOGIN ;E-mail Address\nusuário1 ;u1@example.org\n".encode("cp1252")
    )
    assert read_table(path, PEOPLE, ["username"], name="people.csv") == [
        ("people.csv, row 3", {"username": "usuário1", "email": "u1@example.org", "role": ""})
    ]
    with pytest.raises(Refusal, match="lacks these columns: role"):
        read_table(path, PEOPLE, ["username", "role"])
