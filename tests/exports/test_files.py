"""What a release folder holds, its build, and checking it."""

import csv
import errno
import json
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from annotation.core.errors import Conflict
from annotation.files import read_file
from annotation.jobs.running import finish_job, run_job
from annotation.models import Image, Job, User
from exports.formats import folder as folder_writer
from exports.formats import manifest, markup, packing
from exports.releases import sharing
from exports.releases.building import rebuild_release
from exports.releases.freezing import freeze_release
from exports.releases.publishing import publish_release
from review.quality.samples import Design, draw_sample
from tests.exports.making import built, every_byte, finish_jobs, imported, read_lines, sourced, unpacked

MARKUP = "<script>x</script> | ![a](b) **c** `d` $e$ &amp; http://f.example\n# g"


def pictured(world):
    return imported(world, [{"image": "a.png", "source": sourced(1)}, {}], pictures=["a.png"])


@pytest.fixture
def folder(world, tmp_path):
    pictured(world)
    imported(world, [{"question": " <a> & _x0041_ ශ්\u200dරී\n\t=1? ", "question_en": "=1+1?"}, {}])
    return unpacked(built(world, canary=True, dev_percent=40), tmp_path / "v1")


@pytest.mark.parametrize("name", ["items.jsonl", "items.csv", "items.xlsx"])
def test_each_table_reads_back_as_the_same_questions(folder, name):
    def essence(data):
        return [data[field] for field in ("id", "question", "options", "options_en", "answer", "source")]

    read = [row.record.as_dict() for row in read_file(folder / name).rows]
    assert list(map(essence, read)) == list(map(essence, read_lines(folder / "items.jsonl")))
    assert not any("tags" in data for data in read)


def test_verify_names_each_file_that_is_changed_missing_or_added(folder):
    assert manifest.check(folder) == []
    with pytest.raises(manifest.NotARelease, match=r"Did you mean .*v1"):
        manifest.check(folder.parent)
    picture = next(folder.glob("images/*"))
    picture.write_bytes(picture.read_bytes()[:-1] + b"!")
    (folder / "items.csv").unlink()
    (folder / "data" / ".extra").write_text("")
    (folder / "loop").symlink_to(folder)
    assert manifest.check(folder) == [
        ("data/.extra", "added"),
        (f"images/{picture.name}", "changed"),
        ("items.csv", "missing"),
        ("loop", "added"),
    ]


def test_verify_notices_a_changed_manifest(folder):
    path = folder / "manifest.json"
    document = json.loads(path.read_text())
    for content in (json.dumps(document | {"items": 3}), json.dumps(document | {"files": 1}), "{", "[]"):
        path.write_text(content)
        assert manifest.check(folder) == [("manifest.json", "changed")]
    path.write_text(json.dumps(document | {"format_version": 2}))
    with pytest.raises(manifest.NotARelease, match="Upgrade"):
        manifest.check(folder)
    path.unlink()
    assert manifest.check(folder) == [("manifest.json", "missing")]


def test_writing_over_a_release_removes_its_files_and_no_others(world, folder):
    outside = folder.parent / "thesis.txt"
    for path in (outside, folder / "notes.txt"):
        path.write_text("mine")
    document = json.loads((folder / "manifest.json").read_text())
    document["files"]["../thesis.txt"] = ""
    (folder / "manifest.json").write_text(json.dumps(document))
    release = built(world, "v2", filters={"modality": "text"})
    assert manifest.check(unpacked(release, folder)) == [("notes.txt", "added")]
    with pytest.raises(manifest.NotARelease, match="holds other files"):
        unpacked(release, folder.parent)
    assert outside.read_text() == "mine"


def test_people_s_text_stays_text(world, tmp_path):
    world.configure(name=MARKUP)
    imported(world, [{"question_en": "=1+1", "source": sourced(1, licence=MARKUP, credit="=HYPERLINK(1)")}])
    folder = unpacked(built(world, description=MARKUP, licence=MARKUP), tmp_path / "v1")
    for name in ("README.md", "DATASHEET.md"):
        body = (folder / name).read_text().split("\n---\n")[-1]
        tokens = MarkdownIt().enable("table").parse(body)
        holding = [token.children for token in tokens if "script" in token.content and token.type != "fence"]
        assert len(holding) == 3
        for children in holding:
            assert any(
                " ".join(MARKUP.split()) in child.content for child in children if child.type == "text"
            )
    chart = ElementTree.fromstring(markup.bar_chart(MARKUP, {"<g>\x01&": {"text": 1}}))
    assert "<g> &" in chart.itertext()
    assert not any(
        cell.data_type == "f" for row in load_workbook(folder / "items.xlsx").active for cell in row
    )
    with (folder / "credits.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)


def test_no_file_names_a_person(world, tmp_path):
    User.objects.filter(pk=world.annotator.pk).update(name="Given Name", email="someone@example.org")
    world.approved()
    world.submitted()
    world.review(note="A private remark.")
    draw_sample(world.analyst, world.project, Design(size=1))
    held = every_byte(unpacked(built(world), tmp_path / "v1"))
    secrets = ["Given Name", "someone@", "private remark", *User.objects.values_list("username", flat=True)]
    assert [secret for secret in secrets if secret.encode() in held] == []


def test_the_datasheet_states_what_the_data_shows(world, tmp_path):
    for _ in range(3):
        world.approved()
    draw_sample(world.analyst, world.project, Design(size=2))
    for _ in range(2):
        world.review(reviewer=world.analyst, stage="spot_check")
    imported(world, [{"origin": "machine_translation", "source": sourced(1)}], world.egypt)
    sheet = (unpacked(built(world), tmp_path / "v1") / "DATASHEET.md").read_text().replace("\\", "")
    for line in (
        "| India (IN) | 3 | 0 | 3 |",
        "| English (en) | 4 | 0 | 4 |",
        "Imported as approved: 1 of 4 (25.0%)",
        "Machine-translated in either language: 1 of 4 (25.0%)",
        "chose the key: 3 of 3 (100.0%), 95% interval 29.2% to 100.0%",
        # With no defect in n checks, the bound is 1 - 0.05 ** (1 / n).
        "| 3 | 3 of 4 (75.0%) | 2 of 2 | 0 | 77.6% | finished |",
        "| English | Longest option | 4 of 4 (100.0%) |",
        "| India | authoring | 3 | 0.20 USD |",
        "| CC0-1.0 | 1 | 0 |",
    ):
        assert line in sheet
    assert all((tmp_path / "v1" / name).exists() for name in re.findall(r"\]\((.+?)\)", sheet))


def test_the_datasheet_claims_no_evidence_that_is_not_there(folder):
    sheet = (folder / "DATASHEET.md").read_text()
    assert all(words in sheet for words in ("No validator answered", "None was drawn", "records no pay"))
    assert "answers a question blind" not in sheet


def test_an_interrupted_build_is_not_offered_and_resumes(world, monkeypatch, tmp_path):
    pictured(world)
    release = freeze_release(world.admin, world.project, "v1")

    def killed(*arguments):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(folder_writer, "write_tasks", killed)
        run_job(release.job_id)
    member, release = sharing.release(world.admin, world.slug, "v1")
    with pytest.raises(Conflict, match="not built yet"):
        sharing.download(member, release, "full")
    with pytest.raises(Conflict):
        publish_release(world.admin, release, True)
    work = settings.DATA_DIR / "work" / f"release-{release.pk}"
    next(work.rglob("items.csv")).write_text("cut short by a power failure")
    monkeypatch.setattr(folder_writer, "write_parquet", killed)
    Job.objects.filter(pk=release.job_id).update(lease_until=release.frozen_at)
    assert finish_job(release.job).attempts == 2
    release.refresh_from_db()
    assert manifest.check(unpacked(release, tmp_path / "v1")) == []
    assert "cut short" not in (tmp_path / "v1" / "items.csv").read_text() and not work.exists()


def test_a_lost_or_damaged_picture_fails_the_build_until_it_is_back(world):
    pictured(world)
    path = settings.MEDIA_ROOT / Image.objects.get().storage_name
    content = path.read_bytes()
    path.unlink()
    release = freeze_release(world.admin, world.project, "v1")
    assert "is not in storage" in finish_job(release.job).error
    path.write_bytes(b"other")
    assert "is damaged" in finish_job(rebuild_release(world.admin, release).job).error
    path.write_bytes(content)
    rebuild_release(world.admin, release)
    finish_jobs(world)
    release.refresh_from_db()
    with default_storage.open(release.archives["full"]["stored"]) as file:
        assert zipfile.ZipFile(file).read(f"dance-v1/images/{path.name}") == content


def test_a_file_that_cannot_be_packed_is_not_passed_over(tmp_path):
    (tmp_path / "kept").write_text("")
    with pytest.raises(FileNotFoundError), packing.packer(tmp_path, tmp_path / "v1.zip", "v1") as pack:
        pack(["lost"])
        pack(["kept"])


def test_a_write_that_was_killed_can_be_run_again(world, tmp_path):
    pictured(world)
    leftover = tmp_path / "v1" / f"{packing.STAGING}abc" / "dance-v1"
    leftover.mkdir(parents=True)
    (leftover / "items.jsonl").write_text("{")
    assert manifest.check(unpacked(built(world), tmp_path / "v1")) == []
    assert not leftover.parent.exists()
    folder = unpacked(built(world, "v2", filters={"modality": "text"}), tmp_path / "v1")
    assert not (folder / "images").exists()


def test_the_zip_is_stored_whole_on_another_disk(world, monkeypatch, tmp_path):
    replace = Path.replace

    def within_one_disk(path, target):
        if path.name == "release.zip":
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return replace(path, target)

    pictured(world)
    release = built(world)
    archives = release.archives
    default_storage.delete(archives["full"]["stored"])
    monkeypatch.setattr(Path, "replace", within_one_disk)
    rebuild_release(world.admin, release)
    finish_jobs(world)
    stored = Path(default_storage.path(archives["full"]["stored"]))
    assert manifest.file_hash(stored) == archives["full"]["sha256"]
