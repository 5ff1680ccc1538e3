"""Releases of open prompts: the same pipeline, with nothing that needs a key."""

import json

import pytest
import yaml
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from pyarrow import parquet

from annotation.importing import batches
from annotation.importing.undoing import undo_batch
from annotation.items.drafts import save_draft
from annotation.items.records import draft_record
from annotation.items.sending import reopen_item, submit_item
from annotation.items.states import move
from annotation.jobs.running import finish_job
from exports.errata.entries import errata, report_erratum
from exports.exporting import FORMATS, write_export
from exports.formats import manifest
from exports.releases import comparing
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from tests.exports.making import built, every_byte, finish_jobs, read_lines, unpacked
from tests.world import PromptWorld, prompt


@pytest.fixture
def world(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return PromptWorld()


def test_every_file_holds_the_prompts_and_none_speaks_of_keys(world, tmp_path):
    items = [world.approved(), world.approved(category="dining"), world.approved(source=None)]
    release = built(world, dev_percent=50, canary=True)
    folder = unpacked(release, tmp_path / "v1")
    lines = read_lines(folder / "items.jsonl")
    assert [line["id"] for line in lines] == [item.public_id for item in items]
    assert lines[0].items() >= {"kind": "open_prompt", **prompt(1)}.items()
    assert (folder / lines[0]["image"]).is_file()
    rows = {
        row["id"]: row for path in folder.rglob("*.parquet") for row in parquet.read_table(path).to_pylist()
    }
    for line in lines:
        del line["split"]
        assert rows[line["id"]] | {"image": line["image"]} == line | {"tags": None}
    card, sheet = ((folder / name).read_text() for name in ("README.md", "DATASHEET.md"))
    header = yaml.safe_load(card.split("---\n")[1])
    assert [feature["name"] for feature in header["dataset_info"][0]["features"]] == list(rows[line["id"]])
    fields = json.loads((folder / "croissant.json").read_text())["recordSet"][0]["field"]
    assert {"items/prompt", "items/norm_en", "items/category"} <= {field["@id"] for field in fields}
    assert "| dining | 0 | 1 | 1 |" in sheet
    assert "| IN-hi | 1 | 2 | 3 |" in sheet
    for word in ("question", "blind", "option", "shortcut", "lm_eval", "inspect"):
        assert word not in (card + sheet + (folder / "items.csv").read_text()).lower()
    assert not (folder / "tasks").exists()
    assert (manifest.check(folder), manifest.read(folder)["kind"]) == ([], "open_prompt")


@pytest.mark.parametrize("option", ["balance_keys", "withhold_keys"])
def test_what_needs_a_key_is_neither_offered_nor_taken(world, option):
    assert option not in world.browser(world.admin).get("/p/manners/new-release/").context["form"].fields
    with pytest.raises(ValidationError, match="no key"):
        freeze_release(world.admin, world.project, "v1", **{option: True})


def test_a_changed_norm_shows_between_releases_and_an_erratum_beside_one(world):
    kept, changed = world.approved(), world.approved()
    old = freeze_release(world.admin, world.project, "v1")
    reopen_item(world.admin, changed, "The norm is too broad.")
    save_draft(world.annotator, changed, {"norm_en": "Some households avoid leather."})
    move(world.validator, submit_item(world.annotator, changed), "approved", "verdict_approve")
    new = freeze_release(world.admin, world.project, "v2")
    found = comparing.compare(old, new)
    assert (found.counts["unchanged"], found.counts["reordered"]) == (1, 0)
    assert [detail.fields for detail in comparing.details(old, new, found.differences)] == [["norm_en"]]
    report_erratum(world.admin, old, kept.public_id, ["bad-translation"])
    assert [entry.item for entry in errata(new)] == [kept.public_id]


def test_an_export_in_each_format_imports_as_the_same_prompts(world, tmp_path):
    def content(item):
        data = draft_record(item).as_dict()
        return data | {"id": None, "source": data["source"] and data["source"] | {"id": None}}

    items = [world.approved(norm_en="=1+1"), world.approved(category="dining", source=None)]
    other = PromptWorld("other")
    for format in FORMATS:
        write_export(world.project, "approved", path := tmp_path / f"out.{format}", format, lambda *_: None)
        batch = batches.upload_batch(
            other.admin, other.project, [SimpleUploadedFile(path.name, path.read_bytes())]
        )
        batches.adjust_batch(other.admin, batch, state="in_review")
        assert finish_job(batches.confirm_batch(other.admin, batch).job).result["errors"] == 0
        made = list(batch.items.order_by("pk"))
        assert list(map(content, made)) == list(map(content, items))
        assert {(item.kind, item.revision.answer_index) for item in made} == {("open_prompt", None)}
        undo_batch(other.admin, batch)


def test_the_import_page_previews_prompts_and_takes_a_corrected_mapping(world):
    admin, sheet = (
        world.browser(world.admin),
        b"prompt,why,good reply\nIs this fine?,Shoes stay out.,Says so.\n",
    )
    url = admin.post("/p/manners/imports/", {"uploads": SimpleUploadedFile("a.csv", sheet)}).url
    form = admin.get(url).context["form"]
    assert not {"answer", "option", "dance"} & set(dict(form.fields["s0-c1"].choices))
    chosen = {field.name: field.value() for field in form if field.value()}
    admin.post(url, chosen | {"s0-c1": "norm", "locale": world.india.pk, "language": "en"})
    assert "Shoes stay out." in admin.get(url).text


def test_a_takedown_leaves_nothing_of_a_prompt_in_the_files(world, tmp_path):
    gone, _kept = world.approved(norm_en="A libel."), world.approved()
    release = built(world)
    take_down(world.admin, world.project, "question", gone.public_id, "A court order.")
    finish_jobs(world)
    release.refresh_from_db()
    files = every_byte(unpacked(release, tmp_path / "v1"))
    assert b"a prompt's text was removed" in files
    assert b"A libel." not in files
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []
