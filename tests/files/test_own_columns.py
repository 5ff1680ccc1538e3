"""A team's own ids, tags and other columns, and `--map`. The text is model-written."""

import pytest

from annotation.files import ReadOptions, Refusal, read_file, read_paths

ROWS = "Which drum leads?,Tabla,Dhol,Chenda,B"


def read(tmp_path, text, **options):
    (path := tmp_path / "a.csv").write_text(text)
    return read_file(path, ReadOptions(**options)).rows[0].record


def test_no_column_is_dropped_and_each_keeps_its_text(tmp_path):
    record = read(tmp_path, f"id,No.,question,A,B,C,answer,Note,,Note\n007,1,{ROWS}, 1.50 ,loose,second\n")
    assert record.external_id == "007"
    assert record.extra == {"No.": "1", "Note": " 1.50 ", "I": "loose", "Note (J)": "second"}


def test_a_column_named_for_a_tag_s_code_or_label_fills_it(tmp_path):
    tags = {"subject": "Subject", "tag_1": "विषय", "category": "Category", "question_type": "Type"}
    record = read(tmp_path, f"question,A,B,C,answer,SUBJECT,विषय,category\n{ROWS},x,y,z\n", tags=tags)
    assert (record.tags, record.extra) == ({"subject": "x", "tag_1": "y", "category": "z"}, {})


def test_a_tag_takes_its_column_from_a_lesser_field_but_not_from_the_key(tmp_path):
    tags = {"origin": "Origin", "source": "Source", "answer": "Answer"}
    record = read(tmp_path, f"question,A,B,C,answer,Origin,Source\n{ROWS},Kerala,oral\n", tags=tags)
    assert (record.tags, record.answer) == ({"origin": "Kerala", "source": "oral"}, "B")


def test_a_column_with_a_field_s_name_gives_way_to_the_named_one(tmp_path):
    record = read(
        tmp_path, f"question,A,B,C,answer,final\n{ROWS},Name the drum.\n", columns={"final": "question"}
    )
    assert (record.native.question, record.extra) == ("Name the drum.", {"question": "Which drum leads?"})


def test_named_columns_overrule_headers_and_guesses(tmp_path):
    columns = {"ref": "id", "zz": "question", "p": "option_b", "r": "option_a", "pick": "answer"}
    columns |= {"question": "extra", "answer": "tag:verdict", "who": "ignore"}
    text = "Ref,question,zz,p,r,answer,pick,who\nk1,Was this checked?,Name the drum.,Tabla,Dhol,A,B,writer\n"
    record = read(tmp_path, text, columns=columns, language="en")
    assert (record.english.question, record.english.options) == ("Name the drum.", ["Dhol", "Tabla"])
    assert (record.external_id, record.answer, record.tags) == ("k1", "B", {"verdict": "A"})
    assert record.extra == {"question": "Was this checked?"}


def test_an_unknown_field_or_header_is_refused_by_name(tmp_path):
    with pytest.raises(Refusal, match="“Note” cannot hold “nonsense”"):
        read(tmp_path, f"question,A,B,C,answer,Note\n{ROWS},x\n", columns={"Note": "nonsense"})
    *_read, refusal = read_paths([tmp_path / "a.csv"], ReadOptions(columns={"Notes": "extra"}))
    assert "No column has the header “Notes”" in str(refusal)
