"""Export, edit, and import again as an update. The text is model-written."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotation.importing import batches
from annotation.items.amending import amend_item
from annotation.items.drafts import save_draft
from annotation.models import BatchLine, Event, Item, Revision
from annotation.projects import configuration
from exports.exporting import write_export
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.samples import Design, draw_sample
from tests.annotation.test_importing import lines, run
from tests.exports.making import finish_jobs, imported, sourced
from tests.world import question


@pytest.fixture
def export(world, tmp_path):
    def rows(format="csv"):
        write_export(world.project, "all", path := tmp_path / "out", format, lambda done, total: None)
        if format == "xlsx":
            return SimpleUploadedFile("items.xlsx", path.read_bytes())
        text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
        return list(csv.DictReader(text) if format == "csv" else map(json.loads, text))

    return rows


def sheet(*rows):
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return SimpleUploadedFile("items.csv", text.getvalue().encode())


def update(world, file, step=batches.confirm_batch, actor=None):
    batch = run(batches.upload_batch(actor or world.admin, world.project, [file], update=True), step)
    assert not batch.job.error
    return batch


def told(batch):
    return [(line.effect, line.refusal or line.changes) for line in batch.lines.order_by("pk")]


def fresh(item):
    return Item.objects.get(pk=item.pk)


def cell(field, old, new):
    return {"field": field, "old": old, "new": new}


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
def test_an_unedited_export_changes_nothing(world, export, format):
    own = {"id": "k1", "note": "=1+1\r\nok ", "tags": {"region": "north"}, "source": sourced(1)}
    imported(world, [own, {"image": "a.png"}], pictures=["a.png"])
    world.approved()
    world.draft(question_en="", options_en=[], options=["एक", "", "तीन"])
    rows, events = export(format), Event.objects.exclude(item=None).count()
    file = rows if format == "xlsx" else (sheet if format == "csv" else lines)(*rows)
    batch = update(world, file)
    assert (told(batch), batch.skipped, batch.created) == ([], 4, 0)
    assert Event.objects.exclude(item=None).count() == events


def test_each_change_is_shown_first_and_then_follows_the_usual_rules(world, export):
    items = [*imported(world, [{}, {}, {}, {"year": "1999"}, {}]), world.draft()]
    rows = export()
    rows[0]["dance"] = "Odissi"
    rows[1]["option_c_en"] = "Khartaal"
    rows[2]["answer"] = "C"
    rows[3]["extra.year"] = ""
    rows[5]["question_en"] = "Name the bells of Kathak."
    expected = [
        ("amended", [cell("dance", "Kathak", "Odissi")]),
        ("amended", [cell("option_c_en", "Khartal", "Khartaal")]),
        ("reviewed_again", [cell("answer", "B", "C")]),
        ("noted", [cell("extra.year", "1999", "")]),
        ("edited", [cell("question_en", items[5].draft.text["question_en"], "Name the bells of Kathak.")]),
    ]
    batch = update(world, sheet(*rows), batches.check_batch)
    assert told(batch) == expected and Revision.objects.count() == 5
    page = world.browser(world.admin).get(reverse("import", args=[batch.pk])).text
    assert page.index("back to a paid review") < page.index("Back to review") < page.index("Amended")
    batch = run(batch)
    assert told(batch) == expected and (batch.updated, batch.skipped, batch.errors) == (5, 1, 0)
    states = [fresh(item).state for item in items]
    assert states == ["approved", "approved", "in_review", "approved", "approved", "draft"]
    assert (fresh(items[0]).tags["dance"], fresh(items[3]).draft.extra) == ("Odissi", {})
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []
    assert told(update(world, sheet(*rows))) == []


def test_an_item_that_changed_since_the_export_is_never_overwritten(world, export):
    items = imported(world, 3)
    rows = export()
    rows[0]["difficulty"] = rows[2]["difficulty"] = "hard"
    for item in items[:2]:
        amend_item(world.admin, item, {"dance": "Odissi"}, "Mislabelled.")
    batch = update(world, sheet(*rows), batches.check_batch)
    assert [effect for effect, _said in told(batch)] == ["conflict", "amended"]
    amend_item(world.admin, items[2], {"dance": "Odissi"}, "Mislabelled.")
    assert [effect for effect, _said in told(run(batch))] == ["conflict", "conflict"]
    assert {(item.tags["dance"], item.difficulty) for item in Item.objects.all()} == {("Odissi", "easy")}


def test_either_of_two_columns_that_say_the_same_may_be_edited(world, export):
    items = imported(world, [{"tags": {"region": "north"}}] * 3)
    rows = export()
    rows[0]["tags.region"], rows[1]["tags"], rows[2]["tags.region"] = "south", '{"region": "east"}', ""
    update(world, sheet(*rows))
    assert [fresh(item).tags.get("region") for item in items] == ["south", "east", None]
    rows = export("jsonl")
    rows[0]["answer"], rows[1]["answer_index"] = "A", 3
    update(world, lines(*rows))
    assert [fresh(item).draft.answer_index for item in items] == [0, 3, 1]


def test_a_few_columns_by_the_team_s_own_ids_are_enough(world):
    world.save(configuration.AXES, code="subject", label="Subject", open=True)
    first, second = imported(world, [{"id": "k1"}, {"id": "k2"}])
    rows = [{"id": "k1", "Subject": "Music", "dance": ""}, {"id": "k2", "Subject": "", "dance": "Odissi"}]
    assert update(world, sheet(*rows)).updated == 2
    assert fresh(first).tags == first.tags | {"subject": "Music"}
    assert fresh(second).tags == second.tags | {"dance": "Odissi"}


def test_the_team_s_own_file_does_not_undo_what_was_changed_here(world):
    rows = [question(1, id="k1"), question(2, id="k2", answer_index=None), question(3, id="k3")]
    sent, draft, _untouched = own_file(world, rows, "approved")
    amend_item(world.admin, sent, {"dance": "Odissi"}, "Mislabelled.")
    save_draft(world.admin, draft, {"question_en": "Name the bells."})
    assert [effect for effect, _said in told(update(world, lines(*rows)))] == ["conflict", "conflict"]


def own_file(world, rows, state):
    batch = batches.upload_batch(world.admin, world.project, [lines(*rows)])
    run(batches.adjust_batch(world.admin, batch, locale=world.india, state=state))
    return Item.objects.order_by("pk")


def effects(batch):
    return [effect for effect, _said in told(batch)]


def test_the_team_s_own_file_keeps_a_validator_s_difficulty_and_a_newer_extra_cell(world):
    rows = [question(1, id="k1"), question(2, id="k2", year="1999")]
    own_file(world, rows, "in_review")
    world.review(difficulty="hard")
    assert effects(update(world, sheet({"id": "k2", "year": "2020"}))) == ["noted"]
    assert effects(update(world, lines(*rows))) == ["conflict", "conflict"]


def test_the_team_s_own_file_corrects_a_draft_again_and_again_until_it_is_edited_here(world):
    (draft,) = own_file(world, [question(1, id="k1")], "draft")
    for dance in ("Odissi", "Sattriya"):
        assert effects(update(world, lines(question(1, id="k1", dance=dance)))) == ["edited"]
    save_draft(world.admin, draft, {"dance": "Manipuri"})
    assert effects(update(world, lines(question(1, id="k1", dance="Sattriya")))) == ["conflict"]
    assert effects(update(world, sheet({"id": "k1", "dance": "Chhau"}))) == ["edited"]


def test_a_change_after_the_preview_is_a_conflict_without_a_fingerprint_too(world):
    (item,) = imported(world, [{"id": "k1"}])
    batch = update(world, sheet({"id": "k1", "dance": "Odissi"}), batches.check_batch)
    amend_item(world.admin, item, {"dance": "Manipuri"}, "Mislabelled.")
    assert (effects(run(batch)), fresh(item).tags["dance"]) == (["conflict"], "Manipuri")


def test_rows_that_name_no_single_item_are_refused_by_name(world):
    one, other, _third = imported(world, [{"id": "k1"}, {"id": "k1"}, {"id": "k2"}])
    batch = update(world, sheet(*({"id": name, "dance": "Odissi"} for name in ("k1", "k9", "", "k2", "k2"))))
    several, unknown, none, twice, _again = (said for _effect, said in told(batch))
    assert "“k1”" in several and one.public_id in several and other.public_id in several
    assert "“k9”" in unknown and "no id" in none and "Several rows name the item “k2”" in twice
    assert (batch.updated, batch.errors, Revision.objects.count()) == (0, 5, 3)


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("source_passage", "Another passage.", "cannot change source_passage"),
        ("country", "EG", "cannot change country"),
        ("difficulty", "fiendish", "Choose one of"),
        ("answer", "Z", "Z"),
        ("option_a_en", "Ghungroo", "same"),
    ],
)
def test_a_cell_that_cannot_be_applied_refuses_its_whole_row(world, export, column, text, cause):
    (item,) = imported(world, [{"source": sourced(1)}])
    ((effect, said),) = told(update(world, sheet(export()[0] | {column: text, "dance": "Odissi"})))
    assert effect == "refused" and cause in said
    assert fresh(item).version == 1


def test_an_annotator_updates_only_their_own_drafts_and_learns_nothing_of_other_items(world):
    items = [world.draft(world.both), world.submitted(world.both), world.submitted(world.annotator)]
    rows = [{"id": item.public_id, "answer": "A"} for item in items]
    edited, sent, foreign = told(update(world, sheet(*rows), actor=world.both))
    assert edited == ("edited", [cell("answer", "B", "A")])
    assert "your own drafts" in sent[1] and "No item has the id" in foreign[1]


def test_an_update_shows_no_extra_cell_that_a_spot_check_hides(world):
    items = imported(world, [{"source": sourced(1), "hint": "secret"}] * 2)
    world.person("writing-analyst", ["analyst"])
    analyst = world.person("writing-analyst", ["annotator"], world.india)
    draw_sample(world.admin, world.project, Design(size=1, max_rate=0.96))
    rows = [{"id": item.public_id, "hint": "?"} for item in items]
    batch = update(world, sheet(*rows), batches.check_batch, actor=analyst)
    assert effects(batch) == ["refused"] * 2 and "secret" not in str([*batch.lines.values()])


def test_a_takedown_erases_the_cells_that_an_update_showed(world, export):
    (item,) = imported(world, [{"who": "first-checker"}])
    update(world, sheet(export()[0] | {"extra.who": "second-checker"}))
    take_down(world.admin, world.project, "question", item.public_id, "A court order.")
    assert [line.changes for line in BatchLine.objects.all()] == [[]]


def test_the_api_shows_each_cell_before_it_updates(world):
    (item,) = imported(world, [{"id": "k1"}])
    api, body = world.api(world.admin), {"files": [sheet({"id": "k1", "dance": "Odissi"})], "update": True}
    pk = api.post(f"/api/projects/{world.slug}/imports/", body, format="multipart").json()["id"]
    api.post(f"/api/imports/{pk}/check/")
    finish_jobs(world)
    (line,) = api.get(f"/api/imports/{pk}/findings/").json()["results"]
    assert (line["effect"], line["changes"]) == ("amended", [cell("dance", "Kathak", "Odissi")])
    api.post(f"/api/imports/{pk}/confirm/")
    finish_jobs(world)
    assert (api.get(f"/api/imports/{pk}/").json()["updated"], fresh(item).tags["dance"]) == (1, "Odissi")
    assert api.post(f"/api/imports/{pk}/undo/").status_code == 409


def test_the_command_prints_each_cell_and_counts_updates(world, tmp_path, capsys):
    (item,) = imported(world, [{"id": "k1"}])
    (path := tmp_path / "fixes.csv").write_text("ref,style\nk1,Odissi\n")
    call_command(
        *("import_items", path, "--project", world.slug, "--author", world.admin.username, "--json"),
        *("--update", "--map", "ref=id", "--map", "style=dance", "--reason", "Mislabelled."),
    )
    printed = capsys.readouterr()
    assert json.loads(printed.out) == {"created": 0, "updated": 1, "skipped": 0, "errors": 0}
    assert "dance: “Kathak” → “Odissi”" in printed.err
    assert item.events.last().data["note"] == "Mislabelled."
