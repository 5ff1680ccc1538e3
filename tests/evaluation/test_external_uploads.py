"""Answers uploaded by the API, and how they appear. The page is in tests/browser/test_evaluation.py."""

import io
import zipfile

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.jobs.running import finish_job
from annotation.models import Job
from evaluation import scores
from evaluation.models import Run
from exports.takedowns.taking_down import take_down
from tests.evaluation.making import release_url, released, start, work
from tests.exports.making import finish_jobs, records


def sheet(release):
    rows = [f"{i['id']},{language},{i['answer']}" for i in records(release) for language in ("hi", "en")]
    return "\n".join(["id,language,choice", *rows[1:], rows[1], "nope,en,A"])


def upload(world, release, text, **fields):
    body = {"files": [SimpleUploadedFile("theirs.csv", text.encode())], **fields}
    sent = world.api(world.analyst).post(release_url(release, "prediction-imports/"), body, "multipart")
    assert sent.status_code == 202, sent.content
    return finish_job(Job.objects.get(pk=sent.json()["id"]))


def confirm(world, job):
    return world.api(world.analyst).post(f"/api/prediction-imports/{job.pk}/confirm/")


def is_kept(job):
    return default_storage.exists(job.params["uploads"][0]["stored"])


def test_a_preview_stores_nothing_and_confirming_twice_stores_once(world):
    release = released(world, 3)
    preview = upload(world, release, sheet(release), dry_run=True, label="mine")
    [found] = preview.result["models"]
    assert [found[name] for name in ("model", "answered", "missing", "repeats")] == ["mine", 5, 1, 1]
    assert (preview.result["unmatched"], preview.result["stored"], Run.objects.count()) == (1, 0, 0)
    [started] = {confirm(world, preview).json()["id"] for _time in range(2)}
    stored = finish_job(Job.objects.get(pk=started))
    assert (stored.result["runs"], stored.result["stored"], is_kept(preview)) == (1, 5, False)
    assert Run.objects.get().label == "mine" and confirm(world, stored).status_code == 409


def test_a_refused_file_is_not_kept_and_a_takedown_drops_one_that_waits(world):
    release = released(world, 3)
    refused = upload(world, release, "id,answer\nx,A", dry_run=True)
    assert "theirs.csv: No row has a “choice”" in refused.error and not is_kept(refused)
    assert confirm(world, refused).status_code == 409
    waiting = upload(world, release, sheet(release), dry_run=True)
    assert is_kept(waiting)
    take_down(world.admin, world.project, "question", records(release)[0]["id"], "A court said so.")
    finish_jobs(world)
    assert "Upload them again" in finish_job(Job.objects.get(pk=confirm(world, waiting).json()["id"])).error
    assert not is_kept(waiting) and not Run.objects.exists()


def test_every_page_and_download_says_that_a_run_is_external(world, monkeypatch):
    for name in ("heat_table", "bar_chart"):
        monkeypatch.setattr(scores, name, lambda table, format: scores.to_csv(table))
    release = released(world, 3)
    work(start(world, release, "baseline:first"))
    pk = upload(world, release, sheet(release)).result["models"][0]["run"]
    browser, api = world.browser(world.analyst), world.api(world.analyst)
    pages = [f"/p/dance/results/v1/{tab}" for tab in ("", "breakdown/", "language-gap/", "compare/", "runs/")]
    for address in (*pages, f"/runs/{pk}/", f"/runs/{pk}/mistakes/?show=missing"):
        assert "External" in browser.get(address).text, address
    api.post(release_url(release, "results/archive/"))
    finish_jobs(world)
    archive = zipfile.ZipFile(io.BytesIO(api.get(release_url(release, "results/archive/")).getvalue()))
    files = [archive.read(name) for name in archive.namelist() if name != "README.txt"]
    assert len(files) > 8 and all(b"external; 1 answer missing" in each for each in files)
    run = api.get(f"/api/runs/{pk}/results.json").json()["run"]
    assert (run["external"], run["missing"]) == (True, 1)
    assert "external" in api.get(f"/api/runs/{pk}/predictions.jsonl")["Content-Disposition"]
