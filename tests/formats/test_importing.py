import csv
import json
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.core.answer_formats import FORMATS
from annotation.importing import batches
from annotation.importing.undoing import undo_batch
from annotation.jobs.running import finish_job
from annotation.models import Batch, Item
from exports.current_items import current_records
from exports.exporting import write_export
from tests.exports.making import imported, sourced
from tests.files.making import TABLE
from tests.formats.making import csv_text, families
from tests.world import World

pytestmark = pytest.mark.django_db


def load(world, path, *arguments):
    """The counts, whatever the exit status."""
    command = ["import_items", path, "--project", world.slug, "--author", world.admin.username, *arguments]
    with suppress(SystemExit):
        call_command(*command)
    batch = Batch.objects.latest("pk")
    return {
        name: count for name in ("created", "updated", "skipped", "errors") if (count := getattr(batch, name))
    }


def written(tmp_path, rows, name="items.csv"):
    (tmp_path / name).write_text(csv_text(rows))
    return tmp_path / name


def contents(world):
    records = [record.as_dict() for record in current_records(world.project.items.exclude(state="withdrawn"))]
    own = ("id", "external_id", "original_id")
    return sorted(json.dumps({k: v for k, v in each.items() if k not in own}) for each in records)


@pytest.mark.either_database
def test_every_format_and_its_translations_come_back_from_every_file_and_can_be_updated(world, tmp_path):
    other = World("other")
    for each in (world, other):
        each.configure(formats=list(FORMATS), fewest_options=3)
    other.add_locale("", "fr")
    imported(world, [{}, {"options": ["क", "ख", "ग"], "options_en": ["Ka", "Kha", "Ga"]}])
    originals = families(world, world.add_locale("", "fr"))
    world.draft(format="short_answer", accepted=['["a"]', "=1 | 2; 3"], accepted_en=["[0, 1]"])
    world.draft(format="long_answer", points=["- एक", "1. दो"])
    for format in ("jsonl", "xlsx", "csv"):
        write_export(world.project, "all", path := tmp_path / f"items.{format}", format, lambda *done: None)
        assert load(world, path, "--update") == {"skipped": 10}
        assert load(other, path, "--state", "approved") == {"created": 10}
        assert contents(other) == contents(world)
        undo_batch(other.admin, Batch.objects.latest("pk"))

    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    statement, short, long = (originals[code].public_id for code in list(FORMATS)[1:])
    rows[statement]["answer"] = "False"
    rows[short]["accepted_en"] += "\nBells"
    rows[long]["format"] = "short_answer"
    edited = written(tmp_path, [list(rows[short]), *(list(row.values()) for row in rows.values())])
    assert load(world, edited, "--update") == {"updated": 2, "skipped": 7, "errors": 1}
    drafts = {item.public_id: item.draft for item in Item.objects.filter(project=world.project)}
    assert (drafts[statement].answer_index, drafts[short].text["accepted_en"][-1]) == (1, "Bells")

    choice = world.project.items.earliest("pk").public_id
    few = written(tmp_path, [["id", "answer"], [choice, "True"]])
    load(world, few, "--update")
    assert "does not fit its item" in Batch.objects.latest("pk").lines.get(number=2).refusal
    assert Item.objects.get(public_id=choice).draft.answer_index == 1


def test_statements_get_their_locale_s_words_once_the_project_takes_them(world, tmp_path):
    path = written(tmp_path, [["id", "question", "answer"], ["s1", "साम्बा जापान का नृत्य है।", "नहीं"]])
    with pytest.raises(CommandError, match=r"row 2.*“True or false”.*Settings → General"):
        load(world, path, "--locale", "IN-hi")
    world.configure(formats=["true_false"])
    assert load(world, path, "--locale", "IN-hi", "--state", "approved") == {"created": 1}
    world.add_locale("", "fr")
    french = written(tmp_path, [["id", "question"], ["s1", "La samba est une danse du Japon."]], "fr.csv")
    assert load(world, french, "--locale", "fr", "--translations", "--state", "approved") == {"created": 1}
    assert [(each.native.options, each.answer) for each in current_records(world.project.items.all())] == [
        (["सही", "गलत"], "B"),
        (["Vrai", "Faux"], "B"),
    ]
    call_command("verify")


def test_another_number_of_options_is_told_how_to_be_allowed(world, tmp_path, capsys):
    path = written(tmp_path, [*TABLE, ["Where is Bihu danced?", "India", "Peru", "", "", "A"]])
    assert load(world, path, "--locale", "IN-hi", "--language", "en") == {"created": 4, "errors": 1}
    assert "This has 2. Or have an admin allow that many" in capsys.readouterr().out
    undo_batch(world.admin, Batch.objects.get())
    world.configure(fewest_options=2)
    assert load(world, path, "--locale", "IN-hi", "--language", "en") == {"created": 4}


READING = [
    ["passage", *TABLE[0]],
    *(
        [f"The text is about {dance}.", "According to the passage, where is it danced?", *TABLE[1][1:]]
        for dance in ("Khon", "Lakhon")
    ),
]


def test_the_page_asks_about_passages_and_the_answer_holds_from_the_check_on(world):
    upload = SimpleUploadedFile("items.csv", csv_text(READING).encode())
    batch, browser = batches.upload_batch(world.admin, world.project, [upload]), world.browser(world.admin)
    form = browser.get(page := f"/imports/{batch.pk}/").context["form"]
    sent = {field.name: field.value() for field in form if field.value() not in (None, False)}
    sent |= {"action": "check", "locale": world.india.pk, "language": "en"}
    assert "Say whether whoever answers" in browser.post(page, sent).content.decode()
    assert browser.post(page, sent | {"passage_in_question": "True"}).status_code == 302
    finish_job(Batch.objects.get().job)
    world.project.refresh_from_db()
    assert (batch.lines.count(), world.project.passage_in_question) == (0, False)
    finish_job(batches.confirm_batch(world.admin, batch).job)
    world.project.refresh_from_db()
    assert (world.project.items.count(), world.project.passage_in_question) == (2, True)


def test_no_import_turns_other_questions_evidence_into_reading(world, tmp_path, capsys):
    path = written(tmp_path, READING)
    upload = SimpleUploadedFile("items.csv", path.read_bytes())
    batch, api = batches.upload_batch(world.annotator, world.project, [upload]), world.api(world.annotator)
    assert api.get(f"/api/imports/{batch.pk}/sheets/").json()["results"][0]["passages"] == 2
    refused = api.patch(f"/api/imports/{batch.pk}/", {"passage_in_question": True}, format="json")
    assert (refused.status_code, "Ask an admin" in refused.content.decode()) == (400, True)
    imported(world, [{"source": sourced(1)}])
    with pytest.raises(CommandError, match="treats its passages the other way"):
        load(world, path, "--locale", "IN-hi", "--passages", "question")
    load(world, path, "--locale", "IN-hi", "--dry-run")
    assert "kept as evidence" in capsys.readouterr().out
