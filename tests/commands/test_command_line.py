import csv
import json
import re
import unicodedata
from pathlib import Path

import pytest

from nrityam.cli import own_commands
from tests import needs

ROOT = Path(__file__).resolve().parents[2]
IMPORT = ("import_items", "--project", "demo", "--author", "demo-admin")


def as_published(name):
    """(question, options, key), read with nothing of ours."""
    with needs.data_file(f"public/{name}").open(encoding="utf-8-sig", newline="") as file:
        if name.endswith(".csv"):
            rows = list(csv.reader(file))
        else:
            rows = [[row[key] for key in ("question", *"ABCD", "answer")] for row in map(json.loads, file)]
    rows = [[unicodedata.normalize("NFC", cell) for cell in row] for row in rows]
    return [(row[0], row[1:5], row[5]) for row in rows]


@pytest.mark.either_database
def test_published_files_are_imported_validated_and_exported_unchanged(installation, tmp_path):
    installation.demo("--empty")
    installation.serve()
    # Record numbers of repeats, and of records with equal options or a conflicting key.
    for name, locale, state, repeats, faulty in (
        ("jmmlu_public_relations.csv", "JP-ja", "in_review", {12, 106}, {85}),
        ("exams_arabic.jsonl", "EG-ar", "approved", {380}, {29, 43, 177, 495}),
    ):
        published = as_published(name)
        arguments = (*IMPORT, needs.data_file(f"public/{name}"), "--locale", locale, "--state", state)
        expected = {"created": len(published) - len(repeats), "skipped": len(repeats), "errors": len(faulty)}
        assert installation.json(*arguments, "--dry-run", expect=1) == expected
        assert installation.json(*arguments, expect=1) == expected

        validator = f"{locale[:2].lower()}-validator"
        while claim := installation.call(validator, "projects/demo/claims/", {}):
            installation.call(validator, f"claims/{claim['id']}/answer/", {"choice": 0})
            installation.call(
                validator, f"claims/{claim['id']}/verdict/", {"decision": "approve", "note": "A test."}
            )

        installation.run("export_items", "--project", "demo", "--output", tmp_path / "out.jsonl")
        records = map(json.loads, (tmp_path / "out.jsonl").read_text().split("\n")[:-1])
        exported = [(r["question"], r["options"], r["answer"]) for r in records if r["country"] == locale[:2]]
        assert exported == [row for number, row in enumerate(published, 1) if number not in repeats | faulty]


@pytest.mark.either_database
def test_an_unusable_call_exits_with_2_and_names_the_cause(installation, tmp_path):
    installation.demo("--empty")
    table = tmp_path / "a.csv"
    table.write_text("question,A,B,C,D,answer\nWhere is Khon performed?,Thailand,Japan,Egypt,Brazil,A\n")
    export = ("export_items", "--project", "demo", "--output")
    for arguments, cause in (
        (("dance",), "no command 'dance'"),
        ((*IMPORT, table), "--locale"),
        ((*IMPORT, table, "--locale", "XX-xx"), "IN-hi"),
        ((*IMPORT, tmp_path / "absent.csv"), "absent.csv"),
        ((*IMPORT, table, "--project", "other"), "no project 'other'"),
        ((*IMPORT, table, "--locale", "IN-hi", "--author", "in-validator"), "does not write"),
        ((*export, "out.pdf"), ".xlsx"),
        ((*export, table / "out.csv"), "a.csv"),
        (("password_link", "nobody"), "no user"),
        (("serve", "--port", "99999"), "Cannot listen"),
    ):
        done = installation.run(*arguments, expect=2)
        assert (cause in done.stderr, done.stdout) == (True, ""), done.stderr
    installation.env["DATABASE_URL"] = "mysql://nowhere"
    assert "DATABASE_URL" in installation.run("demo", expect=2).stderr


def test_lint_and_help_touch_no_data_directory(installation):
    assert installation.json("lint", needs.data_file("cases/keys_from_one.csv"))["records"] == 3
    assert "import_items" in installation.run("--help").stdout
    assert not installation.folder.exists()


@pytest.mark.parametrize("command", own_commands())
def test_every_command_is_documented(command):
    assert f"`{command}" in (ROOT / "docs/reference.md").read_text()


def test_every_variable_is_documented():
    sources = "".join(
        path.read_text()
        for app in ("nrityam", "annotation", "review", "exports")
        for path in (ROOT / app).rglob("*.py")
    )
    variables = set(re.findall(r"\"(NRITYAM_[A-Z_]+|[A-Z]+_URL)\"", sources))
    assert {"NRITYAM_DATA_DIR", "REDIS_URL"} <= variables
    assert [name for name in variables if f"`{name}`" not in (ROOT / "docs/reference.md").read_text()] == []
