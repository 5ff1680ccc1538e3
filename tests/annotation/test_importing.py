import io
import json
import zipfile
from unittest import mock

import openpyxl
import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.core.errors import Conflict
from annotation.files import Refusal
from annotation.importing import batches, loading
from annotation.importing.undoing import undo_batch
from annotation.items.drafts import create_item, save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import reopen_item, submit_item
from annotation.jobs.running import finish_job
from annotation.models import Batch, Item, Job, Source, State
from annotation.sources.missing_pictures import supply_picture
from exports.current_items import current_records
from exports.exporting import write_export
from review.models import LedgerEntry
from tests import needs
from tests.markup import unwrapped
from tests.world import PASSAGE, World, picture, question, together


def lines(*records, name="questions.jsonl"):
    return SimpleUploadedFile(name, "\n".join(map(json.dumps, records)).encode())


def case(name):
    return SimpleUploadedFile(name, needs.data_file(f"cases/{name}").read_bytes())


def prepared(world, *files, actor=None, **choices):
    actor = actor or world.admin
    batch = batches.upload_batch(actor, world.project, files)
    return batches.adjust_batch(actor, batch, **{"locale": world.india, "state": "in_review", **choices})


def run(batch, step=batches.confirm_batch):
    finish_job(step(batch.created_by, batch).job)
    return Batch.objects.get(pk=batch.pk)


def imported(world, *files, **choices):
    return run(prepared(world, *files, **choices))


def counts(batch):
    assert not batch.job.error
    return batch.created, batch.skipped, batch.errors


def codes(item):
    return [finding["code"] for finding in item.draft.findings]


MIXED = [question(1), question(1), question(1, answer_index=0), question(2, answer_index=None), question(3)]


def test_rows_with_errors_become_drafts_and_repeats_are_skipped(world):
    batch = imported(world, lines(*MIXED))
    assert counts(batch) == (4, 1, 2)
    assert [(item.state, codes(item)) for item in Item.objects.order_by("pk")] == [
        ("in_review", []),
        ("draft", ["conflicting-key"]),
        ("draft", ["answer-missing"]),
        ("in_review", []),
    ]
    assert [(line.number, line.skipped) for line in batch.lines.order_by("pk")] == [
        (2, True),
        (3, False),
        (4, False),
    ]


def test_the_findings_page_says_which_text_each_finding_is_about(world, client):
    row = question(1)
    for options in ("options", "options_en"):
        row[options] = [row[options][0], "", *row[options][2:]]
    batch = imported(world, lines(row))
    client.force_login(world.admin)
    page = client.get(reverse("import", args=[batch.pk])).text
    assert "(option B)" in page and "(option B, English)" in page


def test_the_preview_names_tags_as_the_project_does(world, client):
    client.force_login(world.admin)
    page = client.get(reverse("import", args=[prepared(world, lines(question(1))).pk])).text
    assert '<bdi class="muted">Question_Type</bdi> <bdi>Rule</bdi>' in unwrapped(page)


def test_a_check_predicts_the_import_and_stores_no_item(world):
    batch = run(prepared(world, lines(*MIXED)), batches.check_batch)
    assert (counts(batch), Item.objects.count(), batch.lines.count()) == ((4, 1, 2), 0, 3)
    assert (counts(run(batch)), batch.lines.count()) == ((4, 1, 2), 3)


def test_an_imported_item_is_stored_as_one_written_in_the_editor_is(world):
    record = question(
        1, source={"kind": "Wikipedia", "passage": PASSAGE}, origin="human_translation", origin_en="original"
    )
    imported(world, lines(record), author=world.annotator)
    ours = Item.objects.get()
    assert revision_record(ours, ours.revision) == draft_record(ours)
    theirs = submit_item(
        world.annotator, create_item(world.annotator, world.india, record | {"source": ours.source})
    )
    assert (theirs.draft.text, theirs.draft.search, theirs.tags) == (
        ours.draft.text,
        ours.draft.search,
        ours.tags,
    )
    assert (codes(theirs), ours.source.kind) == (["duplicate-item"], "wikipedia")
    assert world.review() == ours
    assert LedgerEntry.objects.get(activity="authoring").user == world.annotator


def test_importing_again_adds_nothing_even_after_edits_and_rejections(world):
    blank = question(question="", question_en="", options=["a", "", "", ""], options_en=None)
    imported(world, lines(*MIXED, blank))
    world.review("reject")
    save_draft(world.admin, Item.objects.filter(state="draft").first(), question(9))
    assert counts(imported(world, lines(*MIXED, blank))) == (0, 6, 0)


def test_importing_as_approved_is_for_admins_is_recorded_and_never_pays_the_author(world):
    with pytest.raises(PermissionDenied):
        prepared(world, lines(question()), actor=world.annotator, state="approved")
    imported(world, lines(question()), state="approved", author=world.annotator)
    item = Item.objects.get()
    assert (item.state, item.events.get().verb, LedgerEntry.objects.count()) == (
        "approved",
        "imported_as_approved",
        0,
    )
    reopen_item(world.admin, item, "Check it", "in_review")
    world.review()
    assert not LedgerEntry.objects.filter(activity="authoring").exists()


def test_a_returned_one_language_import_goes_back_to_review(world):
    imported(world, lines(question(question_en=None, options_en=None)))
    item = save_draft(world.admin, world.review("revise"), {"answer_index": 0})
    assert submit_item(world.admin, item).state == State.IN_REVIEW


def test_each_row_s_country_decides_and_an_unknown_one_stores_nothing(world):
    rows = [question(1, country="India"), question(2, country="EG", question=None, options=None)]
    refused = imported(world, lines(*rows, question(3, country="PE")), locale=None)
    assert ("row 3" in refused.job.error, "PE" in refused.job.error, Item.objects.count()) == (True, True, 0)
    imported(world, lines(*rows), locale=None)
    assert [item.locale.code for item in Item.objects.order_by("pk")] == ["IN-hi", "EG-ar"]


def test_an_annotator_cannot_import_into_another_country(world):
    batch = imported(world, lines(question(country="EG", language="ar")), actor=world.annotator, locale=None)
    assert "does not write for EG-ar" in batch.job.error


def test_an_import_does_not_tell_a_validator_another_item_s_key(world):
    submit_item(world.annotator, create_item(world.annotator, world.india, question()))
    guesses = [question(answer_index=key) for key in range(4)]
    assert counts(imported(world, lines(*guesses), actor=world.both)) == (0, 4, 0)


def test_unknown_terms_and_an_address_that_is_no_link_are_kept_harmlessly(world):
    imported(world, lines(question(question_type="folklore", source={"url": "page 12", "credit": "A book"})))
    item = Item.objects.get()
    assert (item.tags["question_type"], item.source.url, item.source.credit) == (
        "folklore",
        "",
        "A book; page 12",
    )
    assert world.project.axes.get(code="question_type").terms.get(code="folklore").retired
    assert codes(item) == ["unknown-term"]


def test_a_failed_import_resumes_without_doubling_rows(world, monkeypatch):
    monkeypatch.setattr(loading, "CHUNK_ROWS", 2)
    store, calls = loading.store_entries, []

    def fail_once(*arguments):
        calls.append(store(*arguments))
        if len(calls) == 2:
            raise OSError(28, "No space left on device")
        return calls[-1]

    monkeypatch.setattr(loading, "store_entries", fail_once)
    batch = imported(world, lines(*MIXED))
    assert (batch.job.state, batch.rows_done, Item.objects.count()) == ("failed", 2, 1)
    assert (counts(run(batch)), Item.objects.count(), batch.lines.count()) == ((4, 1, 2), 4, 3)


def test_two_imports_of_one_file_at_once_store_each_row_once(live_world, monkeypatch):
    monkeypatch.setattr(loading, "CHUNK_ROWS", 5)
    both = [prepared(live_world, lines(*map(question, range(40)))) for _ in range(2)]
    done = together(*(lambda batch=batch: run(batch) for batch in both))
    assert (Item.objects.count(), sum(batch.skipped for batch in done)) == (40, 40)


def test_an_untouched_import_can_be_undone_and_imported_again(world):
    undo_batch(world.admin, imported(world, lines(*MIXED)))
    assert set(Item.objects.values_list("state", flat=True)) == {"withdrawn"}
    assert counts(imported(world, lines(*MIXED))) == (4, 1, 2)


@pytest.mark.parametrize("touch", ["edit", "review"])
def test_an_import_that_someone_has_worked_on_cannot_be_undone(world, touch):
    batch = imported(world, lines(*MIXED))
    if touch == "edit":
        save_draft(world.admin, Item.objects.filter(state="draft").first(), {"answer_index": 2})
    else:
        world.review()
    with pytest.raises(Conflict, match="1 of its items"):
        undo_batch(world.admin, batch)
    assert not Item.objects.filter(state="withdrawn").exists()


def test_a_team_s_workbooks_bring_their_dance_and_type_and_a_mismatched_key_must_be_chosen(world):
    assert counts(imported(world, case("India_HBQ.xlsx"), locale=None)) == (4, 1, 1)
    first, *_others, mismatched = Item.objects.order_by("pk")
    assert (first.locale, first.tags) == (world.india, {"question_type": "history", "dance": "Kathak"})
    assert (mismatched.draft.answer_index, codes(mismatched)[0]) == (None, "answer-mismatch")
    assert submit_item(world.admin, save_draft(world.admin, mismatched, {"answer": "D"})).state == "in_review"


def test_a_missing_picture_is_a_finding_and_can_be_supplied_later(world):
    sent = SimpleUploadedFile("Here.png", picture(1).getvalue())
    batch = imported(world, lines(question(1, image="here"), question(2, image="photos/later.jpg")), sent)
    here, later = Item.objects.order_by("pk")
    assert (codes(here), codes(later), later.has_image) == ([], ["image-missing"], True)
    files = [SimpleUploadedFile(name, picture(2).getvalue()) for name in ("LATER.png", "stray.png")]
    reply = (
        world.api(world.admin)
        .post(f"/api/imports/{batch.pk}/pictures/", {"files": files}, format="multipart")
        .json()
    )
    assert (list(reply["problems"]), reply["still_missing"]) == (["stray.png"], 0)
    later = Item.objects.get(pk=later.pk)
    assert (codes(later), later.source.image.width) == ([], 64)


def test_a_mapping_settles_one_file_and_leaves_another_alone(world):
    client = world.api(world.admin)
    files = [case("keys_ambiguous.csv"), lines(question())]
    made = client.post("/api/projects/dance/imports/", {"files": files}, format="multipart").json()
    url = f"/api/imports/{made['id']}/"
    unclear, clear = client.get(f"{url}sheets/").json()["results"]
    assert (bool(unclear["problem"]), clear["problem"]) == (True, "")
    mapping = unclear["mapping"] | {"roles": [*unclear["mapping"]["roles"][:-1], "answer_number"]}
    client.patch(url, {"locale": "IN-hi", "language": "en", "mappings": {unclear["key"]: mapping}})
    finish_job(Job.objects.get(pk=client.post(f"{url}confirm/").json()["job"]["id"]))
    assert [record.answer for record in current_records(Item.objects.all())] == ["A", "C", "B", "B"]
    workbook = openpyxl.load_workbook(
        io.BytesIO(b"".join(client.get(f"{url}findings/workbook/").streaming_content))
    )
    assert workbook.active["A1"].value == "File"


def test_the_mapping_page_reads_a_file_again_only_if_it_is_to_be_read_differently(world, client):
    file = SimpleUploadedFile("dances.csv", b"question,a,b,c,d,answer\nWhich?,Dhol,Tabla,Khol,Daf,1\n")
    client.force_login(world.admin)
    with mock.patch.object(batches, "inspect_file", wraps=batches.inspect_file) as reader:
        batch = prepared(world, file, language="")
        assert b"Tabla" in client.get(reverse("import", args=[batch.pk])).content
        assert reader.call_count == 1
    for base in (0, 1):
        [view] = batches.sheets(batches.adjust_batch(world.admin, batch, key_base=base))
        assert view.rows[0].record.answer_index == 1 - base


def test_a_file_that_cannot_be_read_is_refused_at_upload(world):
    with pytest.raises(Refusal, match="quote"):
        batches.upload_batch(world.admin, world.project, [case("unclosed_quote.csv")])
    assert not Batch.objects.exists()


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "zip"])
def test_export_then_import_gives_identical_items(world, tmp_path, format):
    odd = ["=1+1", " 007 ", "None", "ශ්\u200dරී\nMāori"]
    shared = world.source(
        passage="@" + PASSAGE, url="https://example.org/a", licence="CC0-1.0", credit="-a credit"
    )
    world.approved(options=odd, explanation_en="+why", source=shared, religion="Sufism")
    world.approved(source=shared, origin="machine_translation")
    world.approved(source=world.source(image=picture(format="WEBP")) if format == "zip" else None)
    path = tmp_path / f"items.{format}"
    write_export(world.project, "approved", path, format, lambda done, total: None)
    other = World("other")
    batch = imported(other, SimpleUploadedFile(path.name, path.read_bytes()), locale=None, state="approved")
    assert counts(batch) == (3, 0, 0)

    def without_ids(project):
        records = [record.as_dict() for record in current_records(project.items.all())]
        return [
            each | {"id": None, "source": each["source"] and each["source"] | {"id": None}}
            for each in records
        ]

    assert without_ids(other.project) == without_ids(world.project)
    assert (
        Source.objects.filter(locale=other.india).count() == Source.objects.filter(locale=world.india).count()
    )


def import_list(world, what, name, content):
    body = {"what": what, "files": [SimpleUploadedFile(name, content)]}
    reply = world.api(world.admin).post("/api/projects/dance/imports/lists/", body, format="multipart")
    return (
        finish_job(Job.objects.get(pk=reply.json()["id"])).result
        if reply.status_code == 202
        else reply.json()
    )


def test_people_import_with_a_link_each_and_bad_rows_are_named(world):
    table = b"Username;Role;Country\nnew-writer;Annotator;India\nsecond;juggler;IN\nthird;rater;Peru\n"
    first, again = (import_list(world, "people", "people.csv", table) for _ in range(2))
    assert (first["added"], list(first["links"]), again["unchanged"]) == (1, ["new-writer"], 1)
    assert [problem.partition(":")[0] for problem in first["problems"]] == [
        "people.csv, row 3",
        "people.csv, row 4",
    ]


def test_a_glossary_import_adds_and_updates_terms_which_are_then_checked(world):
    for native, counted in (("नूपुर", "added"), ("पायल | पाज़ेब", "updated")):
        table = f"locale,English,Native\nIN-hi,ghungroo,{native}\n".encode()
        assert import_list(world, "glossary", "g.csv", table)[counted] == 1
    assert (world.india.glossary.get().preferred, codes(world.draft())) == ("पायल", ["glossary"])


def test_sources_import_into_the_queue_from_a_zip_with_pictures(world):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr(
            "s.csv", f'country,kind,passage,picture\nIN,News outlet,"{PASSAGE}",\nEG,,,one\nEG,,,two\n'
        )
        zipped.writestr("one.png", picture().getvalue())
    first, again = (import_list(world, "sources", "sources.zip", archive.getvalue()) for _ in range(2))
    assert (first["added"], len(first["problems"]), again["unchanged"]) == (2, 1, 2)
    assert [(s.kind, s.has_picture, s.relevance) for s in Source.objects.order_by("pk")] == [
        ("news_outlet", False, "pending"),
        ("", True, "pending"),
    ]


def test_a_corrected_file_is_told_what_was_not_taken(world):
    imported(world, lines(question(answer_index=None, question_en=None, options_en=None)))
    (line,) = imported(world, lines(question())).lines.all()
    assert [finding["code"] for finding in line.findings] == ["duplicate-item", "not-taken", "not-taken"]


def test_stray_files_and_guesses_from_names_are_noted(world):
    stray = [SimpleUploadedFile(name, b"\x00\x01") for name in ("~$Book.xlsx", "Thumbs.db", "guide.pdf")]
    batch = imported(world, lines(question(question_type=None), name="Thailand_HBQ.jsonl"), *stray)
    assert counts(batch) == (1, 0, 0)
    for words in ("~$Book.xlsx", "guide.pdf", "suggests Thailand", "“history”"):
        assert any(words in note for note in batch.notes), words


def test_a_picture_that_comes_after_approval_needs_an_admin_and_a_new_review(world):
    imported(world, lines(question(image="later.jpg")))
    source = world.review().source
    with pytest.raises(PermissionDenied):
        supply_picture(world.annotator, source, picture())
    supply_picture(world.admin, source, picture())
    assert Item.objects.values_list("state", "round").get() == ("in_review", 2)
