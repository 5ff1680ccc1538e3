"""Asking for translations: by id, by filter and by a standing rule."""

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotation import access
from annotation.core.errors import Conflict
from annotation.families import asking, standing
from annotation.importing.undoing import undo_batch
from annotation.items.amending import amend_item
from annotation.items.bulk_changes import BulkChange, start_bulk_change
from annotation.items.sending import reopen_item, withdraw_item
from annotation.items.shortfall import shortfall
from annotation.jobs.running import finish_job
from annotation.models import Item, State, TranslationRule
from annotation.projects.terms import Vocabulary
from tests.exports.making import imported
from tests.families.test_following import ROTATED, fresh, rewrite
from tests.translating import WORDS, translation


def ask(world, route="api_translation_requests", **body):
    return world.api(world.admin).post(reverse(route, args=[world.slug]), body, format="json")


def get(world, route, **query):
    return world.api(world.admin).get(reverse(route, args=[world.slug]), query).json()


def made():
    return sorted(Item.objects.exclude(original=None).values_list("original", "locale__language"))


def test_each_item_gets_each_language_that_it_lacks_once(world):
    both, hindi = world.approved(), imported(world, [{"question_en": None, "options_en": None}])[0]
    world.add_locale("", "en")
    body = {"items": [both.public_id, hindi.public_id], "locales": ["EG-ar", "en", "IN-hi", "eg_AR"]}
    reply = ask(world, **body)
    assert (reply.status_code, reply.json()["result"]) == (201, {"asked": {"EG-ar": 2, "en": 1, "IN-hi": 0}})
    world.add_locale("MA", "ar")
    assert ask(world, **body | {"locales": ["MA-ar", "en"]}).json()["result"] == {
        "asked": {"MA-ar": 0, "en": 0}
    }
    assert made() == [(both.pk, "ar"), (hindi.pk, "ar"), (hindi.pk, "en")]
    assert {item.state for item in both.translations.all()} == {State.IN_TRANSLATION}


def test_a_request_that_cannot_be_met_names_the_cause_and_makes_nothing(world):
    original, draft = world.approved(), world.draft()
    other = translation(world, original, world.add_locale("IN", "ta"))
    world.add_locale("MA", "ar")
    ids = [original.public_id]
    for body, cause in [
        ({"items": [*ids, draft.public_id, other.public_id, "nothing"]}, f"{draft}, {other}, nothing"),
        ({"items": ids, "locales": ["EG-ar", "MA-ar"]}, "only one of: EG-ar, MA-ar"),
        ({"items": ids, "locales": ["FR-fr"]}, "Choose one of"),
        ({"items": ids, "locales": []}, "at least one"),
        ({"items": ids, "standing": True}, "needs a filter"),
        ({"filter": {"dnce": "Kathak"}}, "unknown or empty: dnce"),
        ({}, "either items or a filter"),
    ]:
        reply = ask(world, **{"locales": ["EG-ar"]} | body)
        assert reply.status_code == 400 and cause in reply.content.decode(), body
    assert made() == [(original.pk, "ta")]


def test_the_preview_prices_each_language_and_difficulty(world):
    world.approved(), world.approved(difficulty="hard"), world.draft()
    world.configure(quorum=2, second_review_percent=50)
    tamil = world.add_locale("IN", "ta")
    world.rate("translation", 900, "INR", locale=tamil, difficulty="hard")
    rows = ask(world, "api_translation_preview", filter={}, locales=["EG-ar", "IN-ta"]).json()["results"]
    assert [(row["count"], {c["currency"]: c["amount"] for c in row["cost"]}) for row in rows] == [
        (2, {"USD": 2 * (15 + 25)}),
        (2, {"INR": 900, "USD": 15 + 2 * 25}),
    ]
    assert made() == []


def test_the_page_shows_count_and_cost_and_then_asks_for_what_it_showed(world):
    wanted, _other = world.approved(difficulty="hard"), world.approved()
    browser = world.browser(world.admin)
    query = {"difficulty": "hard", "ask-locales": world.egypt.pk, "ask-preview": ""}
    url = reverse("ask_translations", args=[world.slug], query=query)
    page, as_of = browser.get(url).text, timezone.now()
    assert "Ask for 1 translation" in page and "$0.25" in page
    world.approved(difficulty="hard")
    page = browser.post(url, {"as_of": as_of.isoformat(), "standing": "on"}, follow=True).text
    assert "1 translation was asked for." in page and "Into Egypt (Arabic)" in page
    assert made() == [(wanted.pk, "ar")]
    assert TranslationRule.objects.get().filters == {"difficulty": "hard"}


def test_ticked_rows_lead_to_the_same_page(world):
    wanted, _other = world.approved(), world.approved()
    browser, ticked = world.browser(world.admin), {"action": "ask_translations", "item": wanted.public_id}
    url = browser.post(reverse("items", args=[world.slug]), ticked).url
    browser.post(f"{url}&ask-locales={world.egypt.pk}&ask-preview=", {"as_of": timezone.now().isoformat()})
    assert made() == [(wanted.pk, "ar")]


def test_a_large_request_is_a_job_in_chunks(world, monkeypatch):
    monkeypatch.setattr(asking, "CHUNK", 4)
    imported(world, 5)
    world.add_locale("", "fr")
    reply = ask(world, filter={"state": "approved"}, locales=["EG-ar", "fr"])
    assert (reply.status_code, made()) == (202, [])
    job = finish_job(world.project.jobs.get(pk=reply.json()["id"]))
    assert (job.done, job.result, len(made())) == (5, {"asked": {"EG-ar": 5, "fr": 5}}, 10)


def test_a_standing_rule_asks_for_what_is_approved_later_until_it_is_ended(world):
    world.approved(difficulty="hard")
    admin = access.get_member(world.admin, world.project.pk)
    for _ in range(2):
        standing.add_rules(admin, {"difficulty": "hard", "state": "in_review"}, [world.egypt])
    wanted, _easy = world.approved(difficulty="hard"), world.approved()
    standing.apply_rules()
    withdraw_item(world.admin, wanted.translations.get())
    standing.apply_rules()
    assert made() == [(wanted.pk, "ar")]
    (rule,) = get(world, "api_translation_rules")["results"]
    assert (
        world.api(world.admin)
        .delete(reverse("api_translation_rule", args=[world.slug, rule["id"]]))
        .status_code
        == 204
    )
    world.approved(difficulty="hard")
    standing.apply_rules()
    assert len(made()) == 1


def test_progress_counts_translations_apart_and_each_count_opens_its_items(world):
    originals = [world.approved() for _ in range(6)]
    states = [State.IN_TRANSLATION, State.IN_REVIEW, *[State.APPROVED] * 4]
    for original, state in zip(originals, states, strict=True):
        translation(world, original, world.egypt, state)
    rewrite(world, originals[3], question_en="What rings at a Kathak dancer's every step?")
    reopen_item(world.admin, originals[4], "The key is wrong.")
    withdraw_item(world.admin, originals[5])
    (row,) = get(world, "api_translation_progress")["results"]
    counts = {"asked": 5, "translated": 3, "approved": 1, "stale": 1, "held": 1}
    assert row == {"locale": "EG-ar", "counts": counts}
    assert {name: len(get(world, "api_items", translation=name)["results"]) for name in counts} == counts
    assert get(world, "api_translation_progress", locale="EG-ar")["results"] == []
    egypt = get(world, "api_progress")["locales"][0]
    assert (sum(egypt["states"].values()), egypt["remaining"]) == (0, 60)
    assert "1 item waits for review (one validator" in str(egypt["causes"])
    assert {cell["count"] for cell in get(world, "api_balance", locale="EG-ar")["locales"][0]["cells"]} == {0}
    assert {need.have for need in shortfall(world.egypt, Vocabulary(world.project.pk), "question_type")} == {
        0
    }
    people = {row["user"]: row for row in get(world, "api_output")["results"]}
    assert people["dance-eg-ar-annotator"]["translations"] == 3
    assert sum(people["dance-admin"]["states"].values()) == 0


def test_the_list_marks_translations_with_a_fixed_number_of_queries(world):
    browser, url = world.browser(world.admin), reverse("items", args=[world.slug])
    queries = []
    for _ in range(2):
        original = world.approved()
        item = translation(world, original, world.egypt)
        rewrite(world, original, explanation_en="They ring.")
        with CaptureQueriesContext(connection) as run:
            page = browser.get(url).text
        queries.append(len(run))
    assert queries[0] == queries[1]
    assert page.count("<strong>Stale</strong>") == page.count("IN-hi → EG-ar") == 2
    page = browser.get(reverse("item", args=[item.public_id])).text
    assert "stays out of releases" in page and original.draft.text["question"] in page
    assert item.public_id in browser.get(reverse("item", args=[original.public_id])).text


def test_only_the_words_of_a_translation_can_be_amended(world):
    original = world.approved()
    item = translation(world, original, world.add_locale("", "fr"))
    for changes in ({"answer": "C"}, {"difficulty": "hard"}, {"options": WORDS["fr"][1][::-1]}):
        with pytest.raises(ValidationError, match="on the original"):
            amend_item(world.admin, item, changes, "A change.", review=True)
    rewrite(world, original, **ROTATED, answer_index=0)
    amend_item(world.admin, item, {"options": ["Grelot", "Khartal", "Damaru", "Manjira"]}, "A typo.")
    admin = access.get_member(world.admin, world.project.pk)
    job = start_bulk_change(admin, access.items(admin), BulkChange("set_tag", "dance", "Odissi"), "Retagged.")
    assert job.result["counts"] == {"amended": 1}
    assert (fresh(item).state, fresh(item).revision.tags["dance"]) == (State.APPROVED, "Odissi")


def test_undoing_an_import_withdraws_translations_that_nobody_has_begun(world):
    first, second = imported(world, 2)
    translation(world, first, world.egypt, State.IN_TRANSLATION)
    begun = translation(world, second, world.egypt, question="سؤال؟", options=WORDS["ar"][1])
    with pytest.raises(Conflict, match="1 of its items has been worked on"):
        undo_batch(world.admin, first.batch)
    withdraw_item(world.admin, begun)
    undo_batch(world.admin, first.batch)
    assert set(Item.objects.values_list("state", flat=True)) == {State.WITHDRAWN}
