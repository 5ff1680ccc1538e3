"""Drafts that a model makes, and drafts from a file."""

import json
import re

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.core.errors import Conflict
from annotation.core.records import Record
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.states import move
from annotation.items.translation import give_back_translation, take_translation
from annotation.jobs.queue import hurry
from annotation.jobs.retrying import retry_job
from annotation.jobs.running import finish_job, run_job
from annotation.machine_drafts.gaps import draftable, gaps_of
from annotation.machine_drafts.storing import fill_gap
from annotation.models import Item, Job, MachineDraft, Verb
from annotation.projects import configuration
from evaluation.drafting import job as drafting
from evaluation.drafting.asking import Order, sendable, start_drafts, stop_drafts
from evaluation.drafting.prompts import read_draft
from evaluation.endpoints import withdraw_model
from evaluation.providers import Reply
from exports.exporting import write_export
from review.quality.post_editing import of_sent_items
from review.quality.sensitivity import flag_item
from tests.evaluation.making import number, offer
from tests.evaluation.server import failure, says
from tests.families.drafting import drafted, hindi_only, text, translates, uploaded, words
from tests.translating import translation
from tests.world import PromptWorld, question

URL = "/api/projects/dance/machine-drafts/"
FRENCH = json.dumps(words("fr"))


def asked_for(world, locale, **changes):
    return translation(world, world.approved(**changes), locale, state="in_translation")


def test_both_queues_are_drafted_with_the_glossary_and_without_the_key(world, model_server):
    tamil = world.add_locale("IN", "ta")
    for locale, english, native in (
        (world.india, "Ghungroo", "घुँघरू"),
        (world.india, "bronze", "काँसा"),
        (tamil, "Ghungroo", "சலங்கை | கெச்சை"),
        (tamil, "bronze", "வெண்கலம்"),
    ):
        world.save(configuration.GLOSSARY, locale=locale, english=english, native=native)
    secret = {"explanation": "काँसा", "source": world.source()}
    requested = asked_for(world, tamil, explanation_en="They are of bronze.", **secret)
    into_english = hindi_only(world, **secret)
    into_hindi = world.submitted(question="", options=[])
    model_server.respond = lambda request: (
        says(json.dumps(question())) if "(hi)" in request.prompt else translates(request)
    )
    offer(model_server)
    admin = world.api(world.admin)

    estimate = admin.post(f"{URL}estimate/", {"model": "m"}).json()
    assert (estimate["requests"], estimate["by_language"]) == (3, {"en": 1, "hi": 1, "ta": 1})
    assert not model_server.requests
    first, again = (admin.post(URL, {"model": "m"}) for _twice in range(2))
    assert first.status_code == 202 and first.json()["id"] == again.json()["id"]
    assert admin.post(URL, {"model": "m", "languages": ["ta"]}).status_code == 409
    assert finish_job(Job.objects.get(pk=first.json()["id"])).result["drafted"] == 3

    assert text(requested).items() >= words("ta", 1, origin="machine_translation").items()
    assert (text(into_english)["question_en"], text(into_english)["origin"]) == (
        words("en", 2)["question"],
        "original",
    )
    assert text(into_english)["origin_en"] == text(into_hindi)["origin"] == "machine_translation"
    to_tamil, to_english, _ = (each.prompt for each in sorted(model_server.requests, key=number))
    assert "= சலங்கை\n" in to_tamil and "घुँघरू = Ghungroo" in to_english
    for given_away in ("bronze", "काँसा", "வெண்கலம்", "answer_index", '"answer"', "every step"):
        assert given_away not in to_tamil + to_english
    assert admin.post(URL, {"model": "m"}).status_code == 409


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (says(json.dumps(words("en", options=["a", "b", "c"]))), "options"),
        (says(json.dumps(words("en", options=["a", "b", "c", " "]))), "incomplete"),
        (says(json.dumps(words("en", question="x" * 30_000))), "unstorable"),
        (says(json.dumps(question(1))), "untranslated"),
        (says(json.dumps(words("en")), stop="length"), "cut_off"),
        (says(json.dumps(words("en")), stop="content_filter"), "refused"),
        (says("I would rather not."), "unreadable"),
        (failure(400), "error"),
    ],
)
def test_a_faulty_reply_is_no_draft(world, model_server, reply, reason):
    item = hindi_only(world)
    job = drafted(world, model_server, lambda request: reply)
    assert (job.state, job.result["listed"]) == ("done", [[item.public_id, reason]])
    assert not text(item)["question_en"] and not MachineDraft.objects.exists()


@pytest.mark.parametrize(
    ("said", "is_read"),
    [
        (f"```json\n{FRENCH}\n```", True),
        (f"<think>{json.dumps(words('ar'))}</think> Here it is: {FRENCH}", True),
        (f"{json.dumps(words('en'))} becomes {FRENCH}", True),
        (f"{FRENCH} or {json.dumps(words('ar'))}", False),
        (json.dumps(words("fr", options="abcd")), False),
        (json.dumps(words("fr", options=[1.50, 2, 3, None])), False),
    ],
)
def test_only_one_clear_translation_is_read(said, is_read):
    read = read_draft(Record.from_dict(question()), Reply(said))
    assert read.options == words("fr")["options"] if is_read else read == "unreadable"


def test_an_open_prompt_is_drafted_whole(db, model_server):
    world = PromptWorld()
    item = world.submitted(prompt_en="", norm_en="", good_reply_en="")
    reply = {"prompt": "May I give this?", "norm": "Leather is no gift.", "good_reply": ""}
    assert drafted(world, model_server, lambda r: says(json.dumps(reply))).result["left_out"] == {
        "incomplete": 1
    }
    drafted(world, model_server, lambda r: says(json.dumps(reply | {"good_reply": "Says so."})))
    assert (text(item)["norm_en"], text(item)["good_reply_en"]) == ("Leather is no gift.", "Says so.")


@pytest.mark.parametrize(
    ("format", "key"),
    [
        ("true_false", {}),
        ("short_answer", {"accepted": ["غونغرو"]}),
        ("long_answer", {"reference": "ليُسمع وقع الخطى.", "points": ["تُسمع الخطى", "يجيب الطبلة"]}),
    ],
)
def test_another_format_is_drafted_without_its_key_which_is_no_edit(world, model_server, format, key):
    world.save(configuration.GLOSSARY, locale=world.egypt, english="Ankle bells", native="خلاخيل")
    original = world.submitted(format=format)
    move(world.admin, original, "approved", Verb.SETTLED)
    item = translation(world, original, world.egypt, "in_translation")
    asked = {"question": words("ar", 1)["question"]}
    assert drafted(world, model_server, lambda request: says(json.dumps(asked))).result["drafted"] == 1
    assert not re.search("options|bells|خلاخيل|audible", model_server.requests[0].prompt)
    take_translation(world.foreigner, world.project.pk)
    sent = submit_item(world.foreigner, save_draft(world.foreigner, item, key)).revision.renditions.get()
    assert (sent.question, sent.origin) == (asked["question"], "machine_translation")
    assert of_sent_items(world.project)["ar"]["edited"] == 0


def test_nothing_that_a_person_typed_is_overwritten(world, model_server):
    typed, noted, raced, reworded = (hindi_only(world) for _ in range(4))
    save_draft(world.both, take_translation(world.both, world.project.pk), {"question_en": "What do"})
    give_back_translation(world.both, typed)
    save_draft(world.admin, noted, {"explanation_en": "Mine."})
    gaps = {gap.item: gap for gap in gaps_of(draftable(world.project.pk))}
    assert list(gaps) == [noted, raced, reworded]
    save_draft(world.admin, raced, {"options_en": ["Cymbals"]})
    save_draft(world.admin, reworded, {"question": "कथक में क्या पहनते हैं?"})
    wording = Record.from_dict(question(explanation_en="The machine's.")).english
    assert [fill_gap(world.admin, gap, wording) for gap in gaps.values()] == [None, *["not_waiting"] * 2]
    assert (text(noted)["explanation_en"], text(raced)["options_en"]) == ("Mine.", ["Cymbals"])
    assert drafted(world, model_server, replace=True).result["drafted"] == 1 == len(model_server.requests)
    assert text(typed)["question_en"] == "What do" and text(reworded)["question_en"]


def test_another_models_unopened_draft_is_replaced_only_when_asked(world, model_server):
    opened, unopened = hindi_only(world), hindi_only(world)
    drafted(world, model_server)
    give_back_translation(world.both, take_translation(world.both, world.project.pk))
    for order in ({"model": "better"}, {"model": "m", "replace": True}):
        with pytest.raises(Conflict):
            drafted(world, model_server, **order)
    drafted(world, model_server, lambda r: says(json.dumps(words("en", 9))), model="better", replace=True)
    assert [text(item)["question_en"][-3:] for item in (opened, unopened)] == ["(1)", "(9)"]
    assert list(unopened.machine_drafts.order_by("pk").values_list("model", flat=True)) == ["m", "better"]


def test_only_what_was_asked_for_and_is_not_sensitive_is_sent(world, model_server):
    chosen, other, flagged = (asked_for(world, world.egypt) for _ in range(3))
    flag_item(world.admin, flagged.original, "It shows a rite.")
    offer(model_server)
    admin, order = (
        world.api(world.admin),
        {"model": "m", "items": [chosen.original.public_id, flagged.public_id]},
    )
    assert admin.post(f"{URL}estimate/", order).json().items() >= {"requests": 1, "sensitive": 1}.items()
    for wrong in ({"items": ["nothing"]}, {"items": []}, {"languages": ["xx"]}, {"model": "baseline:first"}):
        assert admin.post(URL, order | wrong).status_code == 400
    drafted(world, model_server, **order)
    job = start_drafts(world.admin, world.project, Order("m"))
    later = hindi_only(world)
    finish_job(job)
    assert [number(request) for request in model_server.requests] == [1, 2]
    assert text(other)["question"] and not text(flagged)["question"] and not text(later)["question_en"]


def test_a_flag_on_another_language_keeps_a_family_from_models_and_exports(world, tmp_path):
    waiting = asked_for(world, world.add_locale("FR", "fr"))
    arabic = translation(world, waiting.original, world.egypt)
    assert sendable(world.project, draftable(world.project.pk)).exists()
    flag_item(arabic.author, arabic, "It names a sacred thing.")
    assert not sendable(world.project, draftable(world.project.pk)).exists()
    written = write_export(world.project, "approved", tmp_path / "all.jsonl", "jsonl", lambda *counts: None)
    assert written == {"items": 0, "flagged": 2}


def test_the_cap_holds_across_a_wait_and_nothing_is_asked_twice(world, model_server, monkeypatch):
    monkeypatch.setattr(drafting, "CHUNK", 2)
    for _ in range(5):
        hindi_only(world)
    model_server.script, model_server.respond = (
        [says("No."), failure(429, headers={"Retry-After": "600"})],
        translates,
    )
    offer(model_server, concurrency=1, max_requests=5)
    job = start_drafts(world.admin, world.project, Order("m", max_requests=50))
    run_job(job.pk)
    assert Job.objects.get(pk=job.pk).state == "queued"
    hurry([job.pk])
    result = finish_job(job).result
    assert [number(request) for request in model_server.requests] == [1, 2, 2, 3, 4]
    assert (result["requests"], result["drafted"], result["cap_reached"]) == (5, 3, True)


def test_a_job_that_is_stopped_or_has_lost_its_model_sends_nothing_more(world, model_server, monkeypatch):
    for _ in range(4):
        hindi_only(world)
    offer(model_server, concurrency=1)
    assert stop_drafts(world.admin, start_drafts(world.admin, world.project, Order("m"))).finished
    job = start_drafts(world.admin, world.project, Order("m"))
    withdraw_model("m")
    assert "operator's models" in finish_job(job).error and not model_server.requests
    offer(model_server, concurrency=1)
    job, model_server.respond = retry_job(world.admin, job), translates
    monkeypatch.setattr(
        drafting, "fill_gap", lambda *a, **k: stop_drafts(world.admin, job) and fill_gap(*a, **k)
    )
    assert finish_job(job).result["drafted"] == len(model_server.requests) < 4


def test_a_model_that_never_translates_is_given_up(world, model_server, monkeypatch):
    monkeypatch.setattr(drafting, "HOPELESS", 1)
    for _ in range(4):
        hindi_only(world)
    model_server.respond = lambda request: says("B")
    offer(model_server, concurrency=1)
    assert "Try another model" in finish_job(start_drafts(world.admin, world.project, Order("m"))).error
    assert len(model_server.requests) < 4


def test_rows_find_their_items_by_id(world):
    french = world.add_locale("FR", "fr")
    items = [asked_for(world, french) for _ in range(7)]
    Item.objects.filter(pk=items[2].original_id).update(external_id="q-3")
    ids = [item.original.public_id for item in items]
    job = uploaded(
        world,
        "fr",
        words("fr", 3, id="q-3"),
        words("fr", 2, id=items[1].public_id),
        words("fr", 1, id=ids[0], answer="B"),
        words("fr", id=ids[3], answer="C"),
        words("fr", id=ids[4], options=["un", "deux"]),
        *(words("fr", n, id=ids[5]) for n in (5, 6)),
        words("ar", id=ids[6], language="ar"),
        words("fr", id="unknown"),
        words("fr"),
    )
    assert [(text(item)["question"] or "")[-3:] for item in items] == ["(1)", "(2)", "(3)", "", "", "", ""]
    assert job.result["left_out"] == {"key": 1, "options": 1, "ambiguous": 2, "language": 1, "unmatched": 2}
    assert not default_storage.exists(job.params["uploads"][0]["stored"])
    assert uploaded(world, "fr", words("fr", 8, id=ids[0])).result["left_out"] == {"not_waiting": 1}
    uploaded(world, "fr", words("fr", 8, id=ids[0]), replace=True)
    assert text(items[0])["question"].endswith("(8)")


def test_the_page_imports_a_sheet_and_lists_what_it_left_out(world):
    item, admin = hindi_only(world), world.browser(world.admin)
    sheet = f"ID;Question;A;B;C;D\r\n{item.public_id};What is tied on?;Cymbals;Bells;Claves;Drum\r\n"
    sheet += "q9;Who?;a;b;c;d"
    pages = []
    for content in (sheet.encode("utf-16"), b"\0\1\2"):
        sent = {"language": "en", "files": SimpleUploadedFile("drafts.csv", content)}
        page = admin.post("/p/dance/machine-drafts/import/", sent).url
        finish_job(Job.objects.latest("pk"))
        pages.append(admin.get(page).text)
    assert text(item)["options_en"] == ["Cymbals", "Bells", "Claves", "Drum"]
    assert "drafts.csv, row 3" in pages[0] and "No item with this id" in pages[0]
    assert 'role="alert">drafts.csv' in pages[1]
