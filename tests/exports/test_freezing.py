import hashlib
import re
from collections import Counter

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item, withdraw_item
from annotation.models.base import InsertOnlyError
from annotation.sources.collecting import change_source
from exports.releases import freezing, selection
from exports.releases.building import rebuild_release
from exports.releases.contents import without_key
from exports.releases.freezing import freeze_release
from review.quality.gold import make_gold
from review.quality.sensitivity import flag_item
from tests.exports.making import (
    built,
    every_byte,
    finish_jobs,
    imported,
    read_lines,
    records,
    sourced,
    unpacked,
)
from tests.world import PASSAGE, picture, question, together


def test_a_release_holds_the_records_that_an_export_gives(world, tmp_path):
    from exports.exporting import write_export

    world.approved(
        source=world.source(passage=PASSAGE, image=picture(), licence="CC0-1.0"), explanation="घंटियाँ"
    )
    world.submitted()
    world.review(difficulty="hard")
    imported(world, [{"question_en": None, "options_en": None}, {"question": "ශ්‍රී\u2028ā १२?"}])
    world.submitted()
    release = built(world)
    write_export(world.project, "approved", tmp_path / "export.jsonl", "jsonl", lambda done, total: None)
    written = (unpacked(release, tmp_path / "v1") / "items.jsonl").read_bytes()
    exported = (tmp_path / "export.jsonl").read_bytes()
    assert written == re.sub(rb', "nrityam_fingerprint": "\w+"', b"", exported)
    assert (release.item_count, release.sha256) == (4, hashlib.sha256(written).hexdigest())
    assert records(release)[1]["difficulty"] == "hard"


def test_the_preview_says_what_is_held_back_and_freezing_agrees(world):
    trainee = world.trainee()
    pilot = world.approved(trainee)
    unlicensed = world.approved(source=world.source(image=picture(), licence=" "))
    kept, flagged, gold, lacking = imported(world, [{}, {}, {}, {"image": "lost.png"}])
    flag_item(world.analyst, flagged, "A rite.")
    make_gold(world.analyst, gold)
    preview = selection.preview(world.admin, world.project, {})
    reasons = {"pilot": pilot, "no_licence": unlicensed, "sensitivity": flagged, "gold": gold}
    reasons["missing_picture"] = lacking
    assert preview.held == {item.public_id: reason for reason, item in reasons.items()}
    assert preview.by_locale == [{"locale": "IN-hi", "text": 1, "image": 0}]
    release = freeze_release(world.admin, world.project, "v1")
    assert [record["id"] for record in records(release)] == [kept.public_id]
    assert release.facts["held_back"] == preview.reasons


def test_filters_narrow_it_and_unknown_ones_are_refused(world):
    hard, _easy = imported(world, [{"difficulty": "hard"}, {}])
    (pictured,) = imported(world, [{"image": "a.png", "source": sourced(1)}], pictures=["a.png"])
    (egyptian,) = imported(world, 1, world.egypt)
    cases = [
        ({"tags": {"difficulty": "Hard"}}, hard),
        ({"modality": "image"}, pictured),
        ({"locales": ["EG-ar"]}, egyptian),
    ]
    for number, (filters, item) in enumerate(cases):
        release = freeze_release(world.admin, world.project, f"v{number}", filters=filters)
        assert [record["id"] for record in records(release)] == [item.public_id]
    for filters in ({"locales": ["FR-fr"]}, {"modality": "sound"}, {"tags": {"dance": "Tango"}}):
        with pytest.raises(ValidationError):
            freeze_release(world.admin, world.project, "never", filters=filters)


def test_what_cannot_be_frozen_leaves_nothing_behind(world):
    with pytest.raises(ValidationError, match="nothing to release"):
        freeze_release(world.admin, world.project, "v1")
    imported(world, [{"source": sourced(1)}] * 2)
    for name in ("", "../v1", "v 1", ".hidden", "v1\n", "x" * 61):
        with pytest.raises(ValidationError):
            freeze_release(world.admin, world.project, name)
    with pytest.raises(ValidationError, match="too few sources"):
        freeze_release(world.admin, world.project, "v1", dev_percent=20)
    with pytest.raises(PermissionDenied):
        freeze_release(world.analyst, world.project, "v1")
    release = freeze_release(world.admin, world.project, "v1")
    with pytest.raises(ValidationError, match="has this name"):
        freeze_release(world.admin, world.project, "v1")
    assert world.project.releases.count() == 1
    with pytest.raises(InsertOnlyError):
        release.items.update(line="")


def test_later_edits_change_no_byte_of_it(world, tmp_path):
    source = world.source(passage=PASSAGE, image=picture(), licence="CC0-1.0")
    edited, withdrawn = world.approved(source=source), world.approved()
    release = built(world, balance_keys=True, canary=True, withhold_keys=True)
    archives = release.archives
    reopen_item(world.admin, edited, "Reword it.")
    submit_item(world.annotator, save_draft(world.annotator, edited, question(99)))
    world.review()
    withdraw_item(world.admin, withdrawn)
    change_source(world.annotator, source, licence="CC-BY-4.0", credit="Someone else")
    world.configure(name="Renamed")
    world.rate("authoring", 99)
    rebuild_release(world.admin, release)
    finish_jobs(world)
    release.refresh_from_db()
    assert release.archives == archives


@pytest.mark.postgresql
def test_the_bytes_are_the_same_on_every_database(world):
    """CI runs this on SQLite and on PostgreSQL, so the two meet in these constants."""
    rows = [{"id": f"bcdfghjkmnp{end}"} for end in "23456789"]
    imported(world, rows)
    release = freeze_release(world.admin, world.project, "v1", balance_keys=True, dev_percent=25, seed=7)
    assert release.sha256 == "739f4eff999a8b0a4851633d91d25ab5799420520de8d8510af124b1896b6992"


def test_work_done_while_freezing_is_not_half_seen(live_world, monkeypatch):
    world = live_world
    source = world.source(passage=PASSAGE, licence="before")
    items = [world.approved(source=source) for _ in range(3)]
    read_pins = freezing.read_pins

    def work():
        change_source(world.annotator, source, licence="after")
        withdraw_item(world.admin, items[2])

    def interrupted(candidates):
        for place, pin in enumerate(read_pins(candidates, chunk=1)):
            yield pin
            if place == 0:
                assert together(work) == [None]

    monkeypatch.setattr(freezing, "read_pins", interrupted)
    release = freeze_release(world.admin, world.project, "v1")
    assert [record["source"]["licence"] for record in records(release)] == ["before"] * 3


def test_two_admins_freezing_one_name_make_one_release(live_world):
    imported(live_world, 2)
    results = together(*[lambda: freeze_release(live_world.admin, live_world.project, "v1")] * 2)
    assert sorted(type(result).__name__ for result in results) == ["Release", "ValidationError"]


def test_freezing_takes_as_many_queries_for_thirty_items_as_for_one(world):
    counts = []
    for number, more in enumerate((1, 29)):
        imported(world, more)
        with CaptureQueriesContext(connection) as queries:
            freeze_release(world.admin, world.project, f"v{number}")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_balancing_keeps_languages_in_step_and_position_dependent_items_still(world):
    pointing = {"options_en": ["Manjira", "Ghungroo", "Khartal", "All of the above"]}
    imported(world, [pointing] * 2 + [{}] * 14)
    imported(world, 8, world.egypt)
    first, again, other = (
        records(freeze_release(world.admin, world.project, name, balance_keys=True, seed=seed))
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert first == again != other
    keys = Counter((record["country"], record["answer"]) for record in first)
    assert keys == {(country, letter): n for country, n in (("IN", 4), ("EG", 2)) for letter in "ABCD"}
    written = question()
    for record in first:
        assert record["options_en"][record["answer_index"]] == "Ghungroo"
        if "All of the above" in record["options_en"]:
            assert (record["options"], record["options_en"]) == (written["options"], pointing["options_en"])
        else:
            pairs = set(zip(record["options"], record["options_en"], strict=True))
            assert pairs == set(zip(written["options"], written["options_en"], strict=True))


def test_splits_keep_a_source_and_a_repeated_passage_together(world):
    imported(world, [{"source": sourced(number // 2)} for number in range(20)])
    imported(world, [{"source": sourced(number // 2)} for number in range(20)], world.egypt)
    released = records(freeze_release(world.admin, world.project, "v1", dev_percent=20))
    assert len({(record["source"]["passage"], record["split"]) for record in released}) == 10
    assert Counter(record["country"] for record in released if record["split"] == "dev") == {"IN": 4, "EG": 4}


def test_the_public_variant_holds_no_trace_of_a_test_key(world, tmp_path):
    rows = [{"source": sourced(n), "explanation_en": f"Because {n}!"} for n in range(8)]
    imported(world, rows)
    release = built(world, dev_percent=25, withhold_keys=True, balance_keys=True)
    folder = unpacked(release, tmp_path / "public", "public")
    held = every_byte(folder)
    assert release.sha256.encode() not in held
    for full, public in zip(records(release), read_lines(folder / "items.jsonl"), strict=True):
        assert (full["explanation_en"].encode() in held) == (full["split"] == "dev")
        assert (full["source"]["passage"].encode() in held) == (full["split"] == "dev")
        assert public["options"] == full["options"]
        keys = (public["answer"], public["answer_index"])
        assert keys == ((full["answer"], full["answer_index"]) if full["split"] == "dev" else (None, None))
    for path in folder.glob("tasks/lm_eval/data/*"):
        assert {row["answer_index"] is None for row in read_lines(path)} == {"hidden" in path.name}
    assert len(list(folder.glob("tasks/lm_eval/data/*"))) == 4


def test_the_seed_does_not_give_withheld_keys_away(world):
    imported(world, 20)
    first, second = (
        freeze_release(world.admin, world.project, name, balance_keys=True, withhold_keys=True)
        for name in "ab"
    )
    assert [record["answer"] for record in records(first)] != [record["answer"] for record in records(second)]


def test_passages_can_be_left_out_and_a_canary_put_in(world, tmp_path):
    imported(world, [{"source": sourced(1)}])
    release = built(world, omit_passages=True, canary=True)
    folder = unpacked(release, tmp_path / "v1")
    assert b"Passage 1" not in every_byte(folder)
    for name in ("items.jsonl", "items.csv", "README.md", "tasks/lm_eval/data/en-test.jsonl"):
        assert release.canary in (folder / name).read_text()


def test_many_pictures_go_into_subfolders(world, tmp_path, monkeypatch):
    monkeypatch.setattr(freezing, "MOST_FILES_IN_A_FOLDER", 1)
    names = ["a.png", "b.png"]
    imported(world, [{"image": name, "source": sourced(name)} for name in names], pictures=names)
    folder = unpacked(built(world), tmp_path / "v1")
    named = {folder / record["image"] for record in read_lines(folder / "items.jsonl")}
    assert named == set(folder.glob("images/*/*.png")) and len(named) == 2


def test_no_tag_of_the_public_variant_names_a_withheld_answer(world, tmp_path):
    options = ["Odissi", "Kathak", "Manipuri", "Sattriya"]
    imported(world, [{"question_en": "Which dance is this?", "options_en": options, "dance": "Kathak"}])
    release = built(world, withhold_keys=True)
    (public,) = read_lines(unpacked(release, tmp_path / "public", "public") / "items.jsonl")
    assert (records(release)[0]["dance"], public["dance"]) == ("Kathak", None)
    assert "tags" not in without_key(public | {"tags": {"instrument": "tabla"}})


def test_balancing_never_makes_an_explanation_name_the_wrong_letter(world):
    naming = ["Option B is right.", "The answer is B.", "Bells (B) are tied on.", "Answer: B"]
    imported(world, [{"explanation_en": text} for text in [*naming, *["A dancer wears bells."] * 12]])
    released = records(freeze_release(world.admin, world.project, "v1", balance_keys=True))
    assert [record["options_en"] for record in released[:4]] == [question()["options_en"]] * 4
    assert Counter(record["answer"] for record in released) == dict.fromkeys("ABCD", 4)
