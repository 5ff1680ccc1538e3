"""Comparing, errata, downloads and takedowns, through the API."""

import io
import json
import zipfile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.urls import reverse
from rest_framework.test import APIClient

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item, withdraw_item
from annotation.jobs.running import Postponed, finish_job, run_job
from annotation.models import Event, Image
from annotation.sources.collecting import change_source
from annotation.sources.images import thumbnail_name
from exports.exporting import start_export
from exports.formats import folder as folder_writer
from exports.formats import manifest
from exports.releases import building, selection, sharing
from exports.releases.freezing import freeze_release
from exports.releases.publishing import publish_release
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.samples import Design, draw_sample
from tests.exports.making import built, every_byte, finish_jobs, imported, records, sourced, unpacked
from tests.world import PASSAGE, World, picture

API = "/api/projects/dance/"


@pytest.fixture(autouse=True)
def own_media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def test_a_script_previews_freezes_publishes_and_downloads(world):
    imported(world, [{}, {"image": "lost.png"}])
    admin, stranger = world.api(world.admin), APIClient()
    preview = admin.post(f"{API}release-preview/", {"locales": ["IN-hi"]}).json()
    assert (preview["items"], preview["held_back"]) == (1, [{"reason": "missing_picture", "count": 1}])
    made = admin.post(f"{API}releases/", {"name": "v1.0", "withhold_keys": True}).json()
    assert (made["items"], made["ready"], made["downloads"]) == (1, False, [])
    finish_jobs(world)
    full, public = admin.patch(f"{API}releases/v1.0/", {"published": True}).json()["downloads"]
    assert full["content_sha256"] == made["sha256"] != public["content_sha256"]
    with zipfile.ZipFile(io.BytesIO(stranger.get(public["url"]).getvalue())) as archive:
        assert json.loads(archive.read("dance-v1.0-public/items.jsonl"))["answer"] is None
    assert made["sha256"] not in stranger.get("/releases/dance/v1.0/").text
    admin.patch(f"{API}releases/v1.0/", {"published": False})
    assert [stranger.get(url).status_code for url in (public["url"], "/releases/dance/v1.0/")] == [401, 404]


def test_keys_are_kept_from_those_who_may_be_asked_for_them(world):
    imported(world, 4)
    built(world, "v0")
    built(world, withhold_keys=True, dev_percent=50)

    def status(user, path):
        return world.api(user).get(f"{API}releases/v1/{path}").status_code

    people = (world.annotator, world.validator, world.rater, world.analyst)
    assert [status(user, "files/public/") for user in people] == [200, 403, 403, 200]
    draw_sample(world.analyst, world.project, Design(size=2))
    for path in ("files/full/", "files/public/", "since/v0/", "errata/"):
        assert (status(world.analyst, path), status(world.admin, path)) == (403, 200)
    assert "spot check" in world.browser(world.analyst).get("/p/dance/releases/v1/").text


def test_comparing_tells_changes_from_a_mere_shuffle(world):
    source = world.source(passage=PASSAGE, licence="CC0-1.0")
    edited, removed, relicensed = world.approved(), world.approved(), world.approved(source=source)
    imported(world, 8)
    freeze_release(world.admin, world.project, "v1")
    reopen_item(world.admin, edited, "The key is wrong.")
    submit_item(world.annotator, save_draft(world.annotator, edited, {"answer_index": 2}))
    world.review()
    withdraw_item(world.admin, removed)
    change_source(world.annotator, source, licence="CC-BY-4.0")
    added = world.approved()
    freeze_release(world.admin, world.project, "v2", balance_keys=True, canary=True)
    found = world.api(world.analyst).get(f"{API}releases/v2/since/v1/").json()
    assert [(row["kind"], row["id"], row["changed_fields"]) for row in found["results"]] == [
        ("added", added.public_id, []),
        ("removed", removed.public_id, []),
        ("changed", edited.public_id, ["answer", "answer_index"]),
        ("changed", relicensed.public_id, ["source_licence"]),
    ]
    assert found["counts"]["unchanged"] == 8 and found["counts"]["reordered"] > 0
    page = world.browser(world.admin).get("/p/dance/compare-releases/").text
    assert "<del>Ghungroo</del><ins>Khartal</ins>" in page and "<del>B</del>" not in page


def test_later_defects_are_listed_and_change_no_file(world):
    checked = world.approved()
    draw_sample(world.analyst, world.project, Design(size=1))
    reported = world.approved()
    release = built(world)
    world.review("revise", world.analyst, stage="spot_check", defects=["wrong-key"], note="It is C.")
    url, report = f"{API}releases/v1/errata/", {"item": reported.public_id, "defects": ["duplicate"]}
    assert [world.api(world.analyst).post(url, report).status_code for _ in range(2)] == [201, 201]
    assert world.api(world.analyst).post(url, report | {"item": "nothing"}).status_code == 400

    def listed(user):
        rows = world.api(user).get(url).json()["results"]
        return [(row["item"], row["defects"], row["found_by"], row["note"]) for row in rows]

    assert listed(world.admin) == [
        (reported.public_id, ["duplicate"], "report", ""),
        (checked.public_id, ["wrong-key"], "spot_check", "It is C."),
    ]
    assert listed(world.rater)[1][3] == ""
    archives = release.archives
    building.rebuild_release(world.admin, release)
    finish_jobs(world)
    release.refresh_from_db()
    assert release.archives == archives


def test_a_release_stays_on_offer_while_it_is_built_again_and_if_that_fails(world, client):
    imported(world, [{"image": "a.png", "source": sourced(1)}], pictures=["a.png"])
    release = publish_release(world.admin, built(world), True)
    (offered,) = sharing.downloads(release, release.variants)
    job = building.rebuild_release(world.admin, release).job
    assert APIClient().get(offered["url"]).status_code == 200
    client.force_login(world.admin)
    page = reverse("release", args=["dance", "v1"])
    assert "being built again" in client.get(page).text
    default_storage.delete(Image.objects.get().storage_name)
    assert finish_job(job).error
    assert APIClient().get(offered["url"]).status_code == 200
    assert "could not be built again" in client.get(page).text


def everything_stored(tmp_path):
    """Every row of every table, and every stored file with its archives opened."""
    parts = [str(list(model.objects.values())).encode() for model in apps.get_models()]
    for path in settings.MEDIA_ROOT.rglob("*.zip"):
        zipfile.ZipFile(path).extractall(tmp_path / "opened" / path.parent.name / path.stem)
    return b"".join([*parts, every_byte(settings.MEDIA_ROOT), every_byte(tmp_path / "opened")])


@pytest.mark.parametrize("kind", ["image", "passage", "question"])
def test_a_takedown_leaves_no_copy_and_marks_the_releases(world, kind, tmp_path):
    other = world.approved()
    untouched = built(world, "before")
    row = {
        "question_en": "Libellous wording?",
        "image": "a.png",
        "source": sourced(1, passage="Copied prose."),
    }
    (item,) = imported(world, [row], pictures=["a.png"])
    image = item.source.image
    rendition = thumbnail_name(image, "small")
    with default_storage.open(image.storage_name) as file:
        trace = {"image": file.read(), "passage": b"Copied prose", "question": b"ibellous"}[kind]
    release = built(world, withhold_keys=True)
    export = finish_job(start_export(world.admin, world.project, "zip"))
    assert trace in everything_stored(tmp_path / "before")
    admin = world.api(world.admin)
    reply = admin.post(
        f"{API}takedowns/", {"kind": kind, "target": item.public_id, "reason": "A court order."}
    )
    assert reply.json()["releases"] == ["v1"]
    assert admin.get(f"{API}releases/v1/files/full/").status_code == 409
    assert admin.get(f"/api/exports/{export.pk}/file/").status_code == 404
    finish_jobs(world)
    assert trace not in everything_stored(tmp_path / "after")
    assert default_storage.exists(rendition) == (kind != "image")
    assert Event.objects.get(verb="taken_down").actor == world.admin
    sha256 = release.sha256
    release.refresh_from_db()
    kept = [other.public_id, *([item.public_id] if kind == "passage" else [])]
    assert [record["id"] for record in records(release)] == kept
    assert release.marks.get().sha256_before == sha256 != release.sha256
    folder = unpacked(release, tmp_path / "v1")
    assert manifest.read(folder)["takedowns"][0]["items"] == [item.public_id]
    assert "Takedown on" in (folder / "README.md").read_text() and b"court" not in every_byte(folder)
    assert type(release).objects.get(pk=untouched.pk).archives == untouched.archives
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []


def test_a_picture_that_was_taken_down_stays_out_but_another_project_keeps_its_own(world):
    item = world.approved(source=world.source(image=picture(), licence="CC0-1.0"))
    neighbour = World("other").source(image=picture())
    take_down(world.admin, world.project, "image", item.source.public_id, "No permission.")
    finish_jobs(world)
    assert default_storage.exists(neighbour.image.storage_name) and Image.objects.count() == 1
    world.approved(source=world.source(image=picture(), licence="CC0-1.0"))
    assert selection.preview(world.admin, world.project, {}).reasons == {"taken_down": 1}


def test_a_build_that_a_takedown_overtakes_is_never_offered(world, monkeypatch, tmp_path):
    (item,) = imported(world, [{"question_en": "Libellous wording?"}])
    release = freeze_release(world.admin, world.project, "v1")
    write_credits = folder_writer.write_credits

    def overtaken(*arguments):
        take_down(world.admin, world.project, "question", item.public_id, "A court order.")
        monkeypatch.undo()
        finish_job(world.project.jobs.get(kind="takedown"))
        return write_credits(*arguments)

    monkeypatch.setattr(folder_writer, "write_credits", overtaken)
    assert finish_job(release.job).result == {"superseded": True}
    finish_jobs(world)
    release.refresh_from_db()
    assert (release.ready, release.item_count) == (True, 0)
    assert b"ibellous" not in everything_stored(tmp_path)


@pytest.mark.parametrize("killed", [True, False])
def test_an_overtaken_build_that_ends_badly_leaves_no_archive(world, monkeypatch, tmp_path, killed):
    (item,) = imported(world, [{"question_en": "Libellous wording?"}])
    release = built(world)
    store = building._store

    def overtaken(*arguments):
        take_down(world.admin, world.project, "question", item.public_id, "A court order.")
        finish_job(world.project.jobs.get(kind="takedown"))
        store(*arguments)
        if killed:
            # A killed process clears nothing up.
            monkeypatch.setattr(building, "_drop_if_superseded", lambda *arguments: None)
            raise Postponed(0)
        raise OSError("No space left on device")

    monkeypatch.setattr(building, "_store", overtaken)
    job = building.rebuild_release(world.admin, release).job
    run_job(job.pk)
    monkeypatch.undo()
    assert bool(finish_job(job).error) != killed
    finish_jobs(world)
    assert b"ibellous" not in everything_stored(tmp_path)


def test_a_takedown_by_question_never_erases_the_picture_that_replaced_the_released_one(world):
    old, new = (world.source(image=picture(seed), licence="CC0-1.0") for seed in ("old", "new"))
    item = world.approved(source=old)
    release = built(world)
    reopen_item(world.admin, item, "Use another picture.")
    save_draft(world.annotator, item, {"source": new})
    with pytest.raises(ValidationError, match=f"{old.public_id}, {new.public_id}"):
        take_down(world.admin, world.project, "image", item.public_id, "No permission.")
    save_draft(world.annotator, item, {"source": None})
    assert take_down(world.admin, world.project, "image", item.public_id, "No permission.").source == old
    assert records(release) == [] and Image.objects.get() == new.image
