"""A release holds only what may be shared, and says under what terms."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotation.importing import batches
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.jobs.running import finish_job
from annotation.people import offboarding
from annotation.sources.collecting import change_source
from evaluation.runs.scope import pinned
from exports.formats.licences import croissant_licence
from exports.releases import selection
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from review.onboarding.recording import change_plan, confirm_step, waive_step
from tests.exports.making import built, every_byte, imported, records, sourced, unpacked
from tests.world import question

API = "/api/projects/dance/"


@pytest.fixture
def newcomer(world):
    return world.person("newcomer", ["annotator"], world.india, agrees=False)


def to_ask(world):
    preview = selection.preview(world.admin, world.project, {})
    return {row["user"]: row["items"] for row in preview.to_ask}


def test_a_member_added_by_api_is_asked_and_their_questions_wait(world, newcomer, tmp_path, capsys):
    agreed, waiting = world.approved(), world.approved(newcomer)
    preview = world.api(world.admin).post(f"{API}release-preview/", {}).json()
    assert preview["held_items"] == [{"id": waiting.public_id, "reason": "not_agreed"}]
    assert preview["to_ask"] == [{"id": newcomer.pk, "username": "dance-newcomer", "items": 1}]
    page = world.browser(world.admin).get(reverse("new_release", args=["dance"])).text
    assert reverse("person", args=["dance", newcomer.pk]) in page
    call_command("release", project="dance", name="v1", output=tmp_path / "v1", dry_run=True)
    assert "Ask dance-newcomer" in capsys.readouterr().out
    assert [record["id"] for record in records(built(world))] == [agreed.public_id]

    browser, home = world.browser(newcomer), reverse("home", args=["dance"])
    assert "cannot be released" in browser.get(home).text
    browser.post(reverse("onboarding", args=["dance"]), {"step": "licence", "detail": "CC-BY-SA-4.0"})
    assert "cannot be released" not in browser.get(home).text
    assert freeze_release(world.admin, world.project, "v2").item_count == 2


def test_a_translator_must_agree_too_and_an_admin_can_waive_it(world, newcomer):
    world.submitted(question_en="", options_en=[])
    item = take_translation(newcomer, world.project.pk)
    english = {name: question(1)[name] for name in ("question_en", "options_en")}
    submit_item(newcomer, save_draft(newcomer, item, english))
    assert world.review().state == "approved"
    assert to_ask(world) == {newcomer: 1}
    browser, page = world.browser(world.admin), reverse("person", args=["dance", newcomer.pk])
    assert "Waive a step" in browser.get(page).text
    browser.post(page, {"action": "waiver", "step": "licence", "reason": "Signed on paper."})
    assert freeze_release(world.admin, world.project, "v1").item_count == 1


def test_a_changed_licence_is_agreed_to_again_or_waived_even_for_someone_who_left(world):
    leaver = world.person("leaver", ["annotator"], world.india)
    world.approved()
    rows = SimpleUploadedFile("rows.jsonl", json.dumps(question(50)).encode())
    import_as(world, leaver, leaver, rows)
    offboarding.anonymise(world.admin, world.project, leaver, leaver.username, write_off=True)
    assert to_ask(world) == {}
    change_plan(world.admin, world.project, licence="CC0-1.0")
    assert to_ask(world) == {world.annotator: 1, leaver: 1}
    assert "I agree" in world.browser(world.annotator).get(reverse("onboarding", args=["dance"])).text
    confirm_step(world.annotator, world.project, "licence")
    waive_step(world.admin, world.project, leaver, "licence", "Agreed by letter.")
    release = freeze_release(world.admin, world.project, "v1")
    assert (release.item_count, release.licence) == (2, "CC0-1.0")


def import_as(world, actor, author, file):
    batch = batches.upload_batch(actor, world.project, [file])
    batches.adjust_batch(actor, batch, locale=world.india, author=author, state="in_review")
    finish_job(batches.confirm_batch(actor, batch).job)
    return world.review()


def test_an_import_is_the_word_of_an_admin_or_the_operator_but_not_of_its_author(world, newcomer, tmp_path):
    first, second, third = (json.dumps(question(number)).encode() for number in range(3))
    import_as(world, world.admin, newcomer, SimpleUploadedFile("a.jsonl", first))
    own = import_as(world, newcomer, newcomer, SimpleUploadedFile("b.jsonl", second))
    (tmp_path / "c.jsonl").write_bytes(third)
    options = {"project": "dance", "author": newcomer.username, "locale": "IN-hi", "state": "approved"}
    call_command("import_items", tmp_path / "c.jsonl", **options)
    preview = selection.preview(world.admin, world.project, {})
    assert (preview.count, preview.held) == (2, {own.public_id: "not_agreed"})


def test_a_passage_without_a_licence_is_left_out_and_counted(world, tmp_path):
    unlicensed = {"source": sourced(2, licence="", credit="A book")}
    _licensed, item, _sibling = imported(world, [{"source": sourced(1)}, unlicensed, unlicensed])
    preview = world.api(world.admin).post(f"{API}release-preview/", {}).json()
    assert (preview["items"], preview["unlicensed_passages"]) == (3, 1)
    page = world.browser(world.admin).get(reverse("new_release", args=["dance"])).text
    assert "1 passage has no licence" in page
    release = built(world)
    held = every_byte(unpacked(release, tmp_path / "v1"))
    assert b"Passage 1" in held and b"Passage 2" not in held
    assert b"left out because they have no licence: 1" in held
    assert all(each.record.source.passage for each in pinned(release))
    change_source(world.admin, item.source, licence="CC0-1.0")
    assert all(
        record["source"]["passage"] for record in records(freeze_release(world.admin, world.project, "v2"))
    )
    takedown = take_down(world.admin, world.project, "passage", item.public_id, "A demand.")
    assert [mark.release.name for mark in takedown.marks.all()] == ["v2"]


def test_croissant_has_what_its_specification_requires(world, tmp_path, settings):
    settings.PUBLIC_URL = "https://benchmark.example.org"
    imported(world, 1)
    chosen = {"licence": "Research use", "creator": "A dance archive", "url": "https://example.org/data"}
    found = [
        json.loads((unpacked(built(world, name, **options), tmp_path / name) / "croissant.json").read_text())
        for name, options in (("v1", {}), ("v2", chosen))
    ]
    assert [(each["url"], each["creator"]["name"], each["license"]) for each in found] == [
        (
            "https://benchmark.example.org/releases/dance/v1/",
            "Dance",
            "https://spdx.org/licenses/CC-BY-SA-4.0.html",
        ),
        ("https://example.org/data", "A dance archive", {"@type": "sc:CreativeWork", "name": "Research use"}),
    ]
    assert croissant_licence("")["name"]
