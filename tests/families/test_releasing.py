"""A release takes, splits and shuffles whole families."""

import csv
import json
import random
from collections import defaultdict

import pytest
import yaml
from django.core.management import call_command
from pyarrow import parquet

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Item, Revision
from exports.releases.freezing import freeze_release
from exports.releases.publishing import HiddenTestConflict, publish_release
from exports.releases.selection import preview
from exports.takedowns.taking_down import take_down
from tests.exports.making import built, imported, read_lines, records, unpacked
from tests.translating import WORDS, translation

RIGHT = {"Ghungroo", "घुँघरू", *(options[1] for _question, options in WORDS.values())}


@pytest.fixture
def french(world):
    return world.add_locale("", "fr")


def families(lines):
    found = defaultdict(list)
    for line in lines:
        found[line.get("original_id", line["id"])].append(line)
    return found


def right_options(line):
    return {options[line["answer_index"]] for options in (line["options"], line["options_en"]) if options}


def test_a_family_has_one_split_and_one_shuffle_and_no_language_shows_a_hidden_key(world, french, tmp_path):
    originals = imported(world, 12)
    members = [translation(world, each, at) for each in originals for at in (world.egypt, french)]
    # "All of the above" in French alone.
    Revision._base_manager.filter(pk=members[1].revision_id)._update(
        [(Revision._meta.get_field("findings"), None, [{"code": "position-dependent"}])]
    )
    release = built(world, balance_keys=True, dev_percent=25, withhold_keys=True)
    assert (release.item_count, release.family_count, release.facts["position_dependent"]) == (36, 12, 1)
    placed = defaultdict(set)
    for row in release.held():
        placed[row.item.family_id].add((row.split, row.option_order))
    assert [len(each) for each in placed.values()] == [1] * 12
    assert [split for ((split, _order),) in placed.values()].count("dev") == 3
    assert placed[originals[0].pk].pop()[1] == "0123"
    assert all(right_options(line) <= RIGHT and line["country"] == "IN" for line in records(release))
    keys = [line["answer"] for line in records(release) if line["language"] == "fr"]
    assert sorted(keys) == sorted("ABCD" * 3)

    folder = unpacked(release, tmp_path / "public", "public")
    header = yaml.safe_load((folder / "README.md").read_text().split("---")[1])
    tables = {
        (config["config_name"], files["split"]): [
            row for path in files["path"] for row in parquet.read_table(folder / path).to_pylist()
        ]
        for config in header["configs"]
        for files in config["data_files"]
    }
    tested = {name: rows for (name, split), rows in tables.items() if split == "test"}
    sizes = {"all": 27, "IN-hi": 9, "ar": 9, "en": 9, "fr": 9, "hi": 9}
    assert {name: len(rows) for name, rows in tested.items()} == sizes
    assert {row["answer"] for rows in tested.values() for row in rows} == {None}
    assert {(row["language"], row["question"][:4], row["options_en"]) for row in tested["en"]} == {
        ("en", "What", None)
    }
    assert len(read_lines(folder / "tasks/prompts.jsonl")) == 48
    with (folder / "items.csv").open(encoding="utf-8-sig") as file:
        assert sum(bool(row["original_id"]) for row in csv.DictReader(file)) == 24
    sheet = (folder / "DATASHEET.md").read_text()
    assert "- Questions: 12\n" in sheet and "in one language: 48." in sheet and "| 12 | 0 | 12 |" in sheet
    assert "questions: 12, of which" in (folder / "README.md").read_text()

    take_down(world.admin, world.project, "question", members[0].public_id, "A court order")
    release.refresh_from_db()
    assert (release.item_count, release.family_count) == (33, 11)


def test_a_release_can_be_limited_to_complete_families(world, french, client, tmp_path, capsys):
    whole, waiting, _alone = imported(world, 3)
    kept = [whole, translation(world, whole, world.egypt), translation(world, whole, french)]
    translation(world, waiting, world.egypt), translation(world, waiting, french, "in_review")
    client.force_login(world.admin)
    url = "/api/projects/dance/release-preview/"
    found = client.post(url, {"complete_in": ["fr", "en"]}, "application/json").json()
    assert (found["items"], found["families"]) == (3, 1)
    assert found["held_back"] == [{"reason": "incomplete", "count": 3}]
    refused = client.post(url, {"complete_in": ["fr", "de"]}, "application/json")
    assert refused.status_code == 400 and "has no “de”" in refused.json()["complete_in"][0]
    # English is the original's, which this filter leaves out.
    assert not preview(world.admin, world.project, {"complete_in": ["en"], "locales": ["fr"]}).count

    client.post("/p/dance/new-release/", {"name": "v1", "dev_percent": 0, "seed": 0, "complete_in": ["fr"]})
    call_command(
        "release", project="dance", name="v2", output=tmp_path / "v2", complete_in=["fr,ar"], json=True
    )
    assert json.loads(capsys.readouterr().out)["families"] == 1
    for release in (world.project.releases.get(name=name) for name in ("v1", "v2")):
        assert {row.item_id for row in release.held()} == {item.pk for item in kept}
        assert release.facts["held_back"] == {"incomplete": 3}


def test_a_key_that_one_language_made_public_is_in_no_hidden_test(world, french):
    told, kept = imported(world, 2)
    translation(world, told, french)
    hidden = built(world, "hidden", withhold_keys=True, filters={"locales": ["IN-hi"]})
    in_french = built(world, "french", filters={"locales": ["fr"]})
    publish_release(world.admin, in_french, True)
    with pytest.raises(HiddenTestConflict, match=told.public_id):
        publish_release(world.admin, hidden, True)
    translation(world, told, world.egypt), translation(world, kept, world.egypt)
    later = freeze_release(world.admin, world.project, "later", withhold_keys=True)
    assert [*families(records(later))] == [kept.public_id]
    assert later.facts["held_back"] == {"key_public": 3}


def test_a_later_translation_joins_its_originals_split(world, french):
    originals = imported(world, 6)
    first = freeze_release(world.admin, world.project, "v1", dev_percent=50)
    for each in originals:
        translation(world, each, french)
    later = freeze_release(world.admin, world.project, "v2", filters={"locales": ["fr"]})
    splits = {line["id"]: line["split"] for line in records(first)}
    assert {line["original_id"]: line["split"] for line in records(later)} == splits


def test_english_is_released_once_when_the_original_gains_it(world):
    (original,) = imported(world, [{"question_en": None, "options_en": None}])
    words = dict(zip(("question", "options"), WORDS["en"], strict=True))
    translation(world, original, world.add_locale("", "en"), **words)
    english = records(freeze_release(world.admin, world.project, "v1"))[1]
    assert (english["language"], english["question"], english["question_en"]) == (
        "en",
        words["question"],
        None,
    )
    edit(world, original, {f"{name}_en": text for name, text in words.items()})
    assert freeze_release(world.admin, world.project, "v2").facts["held_back"] == {"repeated": 1}


def edit(world, original, changes):
    reopen_item(world.admin, Item.objects.get(pk=original.pk), "Look again.", "changes_requested")
    author = original.author
    submit_item(author, save_draft(author, Item.objects.get(pk=original.pk), changes))
    world.review()


def test_no_release_holds_a_stale_translation_or_languages_that_disagree_on_the_key(world, french):
    chance = random.Random(0)
    originals = [world.approved() for _each in range(4)]
    for original in originals:
        translation(world, original, french), translation(world, original, world.egypt)
    # The same option in every language, whatever its place.
    meanings = [*(options for _question, options in WORDS.values()), originals[0].draft.text["options"]]
    meaning = {text: number for options in meanings for number, text in enumerate(options)}
    reworded = set()
    for step in range(6):
        original = chance.choice(originals)
        text = Item.objects.get(pk=original.pk).draft.text
        order = chance.sample(range(4), 4)
        moved = {name: [text[name][at] for at in order] for name in ("options", "options_en")}
        changes = moved | {"answer_index": chance.randrange(4)}
        if step % 3 == 2:
            changes["question_en"] = f"Truly, {text['question_en']}"
            reworded.add(original.public_id)
        edit(world, original, changes)
        release = freeze_release(world.admin, world.project, f"v{step}", balance_keys=True, seed=step)
        for name, lines in families(records(release)).items():
            assert len(lines) == (1 if name in reworded else 3)
            assert (
                len({(line["answer"], *(meaning[text] for text in line["options"])) for line in lines}) == 1
            )
