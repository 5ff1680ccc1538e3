import io
import json

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from annotation.files import as_html, as_text, lint_rows, write_findings
from annotation.management.commands.lint import Command
from tests.files.making import ESKISTA, HEADER, KHON, TABLE, csv_text, read

FAULTY = [HEADER, ["=<script>x</script>\x1b[2J?", "Peru", "", "India", "Mali", "\x1b[2J"]]


def lint(*arguments):
    output = io.StringIO()
    try:
        call_command(Command(), *map(str, arguments), stdout=output)
    except SystemExit as stop:
        return stop.code, output.getvalue()
    except CommandError as error:
        return error.returncode, output.getvalue() + str(error)
    return 0, output.getvalue()


def saved(path, rows):
    path.write_text(csv_text(rows), encoding="utf-8")
    return path


def test_json_holds_every_record_and_the_summary(tmp_path):
    status, output = lint(saved(tmp_path / "a.csv", TABLE), "--json", "--language", "en")
    document = json.loads(output)
    assert (status, list(document), document["records"]) == (0, ["records", "items", "summary"], 3)
    assert (document["items"][0]["question_en"], document["items"][0]["findings"]) == (KHON[0], [])
    assert document["summary"]["key_positions"] == {"A": 1, "B": 1, "C": 0, "D": 1}
    assert document["summary"]["longest_option"] == {"correct": 3, "items": 3, "rate": 1.0, "chance": 0.25}


def test_errors_exit_1_and_each_is_reported_once(tmp_path):
    status, output = lint(saved(tmp_path / "a.csv", FAULTY), "--json")
    errors = [
        finding["code"]
        for finding in json.loads(output)["items"][0]["findings"]
        if finding["level"] == "error"
    ]
    assert (status, sorted(errors)) == (1, ["answer-missing", "empty-field"])


def test_unusable_file_exits_2_with_the_cause_alone(tmp_path):
    assert lint(tmp_path / "absent.csv", "--json") == (
        2,
        "absent.csv: This file cannot be opened: No such file or directory.",
    )


def test_folder_is_linted_as_one_set(tmp_path):
    saved(tmp_path / "a.csv", TABLE)
    saved(tmp_path / "b.csv", [HEADER, KHON, [*ESKISTA[:5], "A"]])
    saved(tmp_path / "team.csv", [["user", "role"], ["u1", "annotator"]])
    (tmp_path / "~$a.xlsx").write_bytes(b"lock")
    status, output = lint(tmp_path, "--json")
    summary = json.loads(output)["summary"]
    assert (status, summary["codes"]) == (1, {"duplicate-item": 1, "conflicting-key": 1})
    assert summary["duplicates_across_files"][0] == {
        "place": f"{tmp_path.name}/b.csv, row 2",
        "repeats": f"{tmp_path.name}/a.csv, row 2",
    }
    assert [note.split(":")[0] for note in summary["notes"]] == [f"{tmp_path.name}/team.csv"]


def test_one_refused_file_does_not_hide_the_others(tmp_path):
    doubtful = saved(tmp_path / "b.csv", [HEADER, [*KHON[:5], "1"]])
    status, output = lint(saved(tmp_path / "a.csv", TABLE), doubtful)
    assert (status, "3 items" in output, "--key-base" in output) == (2, True, True)
    assert lint(doubtful, "--key-base", "1")[0] == 0


def test_any_option_count_is_accepted_and_odd_rows_are_flagged(tmp_path):
    lines = [
        json.dumps({"question": f"Step {n}?", "options": [*"uvwxy"[:n]], "answer": "A"}) for n in (5, 5, 4)
    ]
    items = lint_rows(read(tmp_path, "\n".join(lines)).rows).items
    assert [[finding.code for finding in item.findings if finding.is_error] for item in items] == [
        [],
        [],
        ["option-count"],
    ]


@pytest.mark.parametrize("position", [0, 1])
def test_html_option_never_writes_over_an_input(tmp_path, position):
    arguments = [saved(tmp_path / "a.csv", TABLE)]
    arguments.insert(position, "--html")
    assert lint(*arguments)[1].startswith("<!doctype html>")
    assert (tmp_path / "a.csv").read_text() == csv_text(TABLE)
    assert lint(tmp_path / "a.csv", "--xlsx", tmp_path / "a.csv")[0] == 2


def test_cells_stay_text_in_every_report(tmp_path):
    report = lint_rows(read(tmp_path, csv_text(FAULTY), language="ar").rows)
    assert "\x1b" not in as_text(report)
    assert "row 2      error    empty-field (option B)" in as_text(report)
    page = as_html(report)
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert 'lang="ar" dir="rtl"' in page
    write_findings(report, stream := io.BytesIO())
    first = openpyxl.load_workbook(stream)["Findings"][2]
    assert [cell.value for cell in first[2:5]] == [2, "error", "answer-missing"]
    assert (first[7].value[:9], first[7].data_type) == ("=<script>", "s")
