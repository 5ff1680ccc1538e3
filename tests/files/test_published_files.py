"""Every file in the test data folder gives what its manifest says."""

import json
from collections import Counter

import pytest

from annotation.files import ReadOptions, Refusal, lint_rows, read_file
from tests.needs import DATA, data_file


def listed(relative):
    return json.loads((DATA / relative).read_text(encoding="utf-8")) if DATA.is_dir() else {}


CASES = {name: case for name, case in listed("cases/expected.json").items() if not name.startswith("_")}
LAYOUTS = listed("cases/layouts/expected.json")
PUBLIC = {entry["file"]: entry["ground_truth"] for entry in listed("public/manifest.json").get("files", [])}


def codes(item):
    return {finding.code for finding in item.findings}


def spaced(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", [name for name in CASES if "refused" in CASES[name]])
def test_case_is_refused_with_its_cause(name):
    with pytest.raises(Refusal) as refusal:
        read_file(data_file(f"cases/{name}"))
    assert all(word in str(refusal.value) for word in CASES[name]["refused"])


@pytest.mark.parametrize("name", [name for name in CASES if "items" in CASES[name]])
def test_case_gives_its_items(name):
    items = lint_rows(read_file(data_file(f"cases/{name}")).rows).items
    for item, expected in zip(items, CASES[name]["items"], strict=True):
        fields = {key: value for key, value in expected.items() if key not in ("codes", "without")}
        assert {key: item.row.record.as_dict()[key] for key in fields} == fields
        assert codes(item) >= set(expected.get("codes", []))
        assert not codes(item) & {*expected.get("without", []), *CASES[name].get("absent", [])}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_gives_its_text_and_keys(name):
    case = LAYOUTS[name]
    items = lint_rows(read_file(data_file(f"cases/layouts/{name}")).rows).items
    record = items[0].row.record
    wording = record.native or record.english
    first = {"question": wording.question, "options": wording.options}
    assert first | ({"passage": record.source.passage} if record.source else {}) == case["first"]
    assert not (record.native and record.english)
    assert [item.row.record.answer or None for item in items] == case["answers"]
    assert len(items) == case["records"]
    assert codes(items[0]) == ({case["finding"]} if "finding" in case else set())


@pytest.mark.parametrize("name", PUBLIC)
def test_public_file_gives_its_records_keys_and_defects(name):
    truth = PUBLIC[name]
    report = lint_rows(read_file(data_file(f"public/{name}")).rows)
    records = [item.row.record for item in report.items]

    def having(*wanted):
        return [number for number, item in enumerate(report.items, 1) if codes(item) & set(wanted)]

    assert len(records) == truth["records"]
    assert report.summary["option_counts"] == truth["option_counts"]
    assert Counter(record.answer for record in records if record.answer) == truth["correct_letters"]
    assert spaced(records[0].native.question) == spaced(truth["first_record"]["question"])
    assert records[0].native.options == truth["first_record"]["options"]
    assert records[0].answer == truth["first_record"]["correct"]
    defects = truth["defects"]
    assert having("answer-missing") == defects["answer_missing_or_out_of_range"]
    assert having("duplicate-options") == defects["duplicate_options"]
    assert having("empty-field") == defects["empty_fields"]
    assert having("answer-mismatch", "option-count") == []
    repeats = defects["exact_duplicate_of_earlier"] + defects.get("duplicate_with_reordered_options", [])
    assert having("duplicate-item", "conflicting-key") == sorted(repeats)
    longest, expected = report.summary["longest_option"], truth["longest_option_correct"]
    # That file's manifest counts the space in "(C) text" as part of the option, and the reader does not.
    if name != "agieval_gaokao_geography.jsonl":
        assert (longest["correct"], longest["items"]) == (
            expected["correct"],
            expected["of_items_with_unique_longest"],
        )


def test_team_workbook_offers_defaults_and_records_machine_translation():
    rows = read_file(data_file("cases/India_HBQ.xlsx")).rows
    assert rows[2].place == "India_HBQ.xlsx, Odissi, row 2"
    assert rows[2].defaults == {"country": "IN", "question_type": "history", "dance": "Odissi"}
    assert (rows[2].record.country, rows[2].record.tags) == ("", {})
    assert {(row.record.native.origin, row.record.english.origin) for row in rows} == {
        ("machine_translation", "")
    }
    assert rows[0].record.native.explanation == "उत्तर घुँघरू है।"
    assert rows[3].record.answer == "D"


def test_picture_named_without_extension_is_found_in_a_given_folder():
    path, folder = data_file("cases/India_IBQ.xlsx"), data_file("public/images")
    assert [finding.code for finding in read_file(path).rows[0].findings] == ["image-missing"]
    reading = read_file(path, ReadOptions(picture_dirs=[folder]))
    assert reading.rows[0].findings == []
    assert reading.picture(reading.rows[0]) == (folder / "Kathakali-1.jpg").read_bytes()
