"""What progress says holds a country up."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from annotation import access
from annotation.items import translation as translating
from annotation.items.sending import reopen_item
from annotation.models import Item, State
from annotation.people import offboarding, team
from review.progress.timeline import set_schedule
from review.stages import VALIDATION
from tests.translating import translation

API = "/api/projects/dance"


def row(world, code="IN-hi", user=None):
    (found,) = world.api(user or world.admin).get(f"{API}/progress/?locale={code}").json()["locales"]
    return found


def causes(world, code="IN-hi"):
    """By code, the count and whom it waits for. Each cause's link must list that many items."""
    found = row(world, code)["causes"]
    for cause in found:
        assert cause["action"]["url"]
        if url := cause["items_url"]:
            listed = world.api(world.admin).get(url.replace("/p/dance", API)).json()
            assert listed["count"] == cause["count"], url
    return {
        each["code"]: (each["count"], [one["user"].removeprefix("dance-") for one in each["people"]])
        for each in found
        if each["items_url"]
    }


def suspend(world, user, role):
    team.set_member_status(world.admin, user.memberships.get(role=role), "suspended")


def days_pass(monkeypatch, days):
    moment = timezone.now() + timedelta(days=days, hours=1)
    monkeypatch.setattr(timezone, "now", lambda: moment)


@pytest.mark.either_database
def test_a_quorum_of_two_with_one_validator_asks_for_another_before_and_after_their_verdicts(world):
    world.configure(quorum=2)
    suspend(world, world.both, "validator")
    for _ in range(3):
        world.submitted()
    assert causes(world) == {"few_validators": (3, [])}
    for _ in range(3):
        world.review()
    assert VALIDATION.waiting(access.enter(world.validator, "dance")) == 0
    assert causes(world) == {"no_validator": (3, [])}
    india = row(world)
    assert india["bottleneck"].startswith(
        "India: 3 items wait for review, and no validator may take them; 57"
    )
    form = world.browser(world.admin).get(india["causes"][0]["action"]["url"]).context["form"]
    assert (form["role"].value(), form["locale"].value()) == ("validator", world.india.pk)
    world.person("second", ["validator"], world.india)
    assert causes(world) == {"review": (3, ["second"])}
    assert row(world)["causes"][1]["message"] == "3 items wait for review (one validator, not yet at work)"


@pytest.mark.either_database
def test_a_dispute_waits_for_an_analyst_and_no_validator(world):
    world.configure(quorum=2)
    world.submitted(), world.review(), world.review("reject", world.both)
    assert causes(world) == {"dispute": (1, ["analyst"])}
    suspend(world, world.analyst, "analyst")
    team.add_member(world.admin, world.project, username=world.both.username, role="analyst")
    assert causes(world) == {"no_analyst": (1, [])}
    assert row(world)["causes"][0]["action"] == {
        "label": "Add an analyst",
        "url": "/p/dance/people/?role=analyst",
    }


def test_a_suspended_author_s_returned_items_wait_to_be_handed_on(world):
    world.submitted(), world.review("revise"), world.draft()
    assert causes(world) == {"returned": (1, ["annotator"]), "draft": (1, ["annotator"])}
    suspend(world, world.annotator, "annotator")
    assert causes(world) == {
        "returned_author_left": (1, ["annotator"]),
        "draft_author_left": (1, ["annotator"]),
    }
    assert row(world)["causes"][0]["action"]["url"] == f"/p/dance/people/{world.annotator.pk}/"
    offboarding.reassign_drafts(world.admin, world.project, world.annotator, world.both)
    assert causes(world) == {"returned": (1, ["both"]), "draft": (1, ["both"])}


def test_760_unwritten_items_outweigh_one_review(world):
    world.project.locales.filter(pk=world.india.pk).update(text_target=741)
    world.submitted()
    assert (
        row(world)["bottleneck"] == "India: 760 more items are needed (2 annotators, active in the last day)"
    )
    suspend(world, world.foreigner, "annotator")
    assert row(world, "EG-ar")["bottleneck"] == "Egypt: 60 more items are needed, and no annotator is active"


@pytest.mark.either_database
def test_spare_items_and_translations_are_not_blamed_for_a_missed_target(world):
    world.project.locales.update(text_target=1, image_target=1)
    for original in [world.approved() for _ in range(3)]:
        translation(world, original, world.egypt, State.IN_TRANSLATION)
    world.submitted(), world.submitted()
    assert row(world)["bottleneck"].startswith("India: 1 more item is needed")
    assert row(world, "EG-ar")["bottleneck"].startswith("Egypt: 2 more items are needed")
    world.project.locales.update(text_target=5)
    assert row(world)["bottleneck"].startswith("India: 2 items wait for review")


def test_a_second_language_waits_for_someone_other_than_the_author(world):
    world.submitted(question_en="", options_en=[])
    assert causes(world) == {"translation": (1, ["both"])}
    suspend(world, world.both, "annotator")
    assert causes(world) == {"no_translator": (1, [])}


@pytest.mark.either_database
def test_translations_into_a_further_language_have_their_own_causes(world, monkeypatch):
    first, second, third = (world.approved() for _ in range(3))
    france = world.add_locale("FR", "fr")
    translation(world, first, france, State.IN_TRANSLATION)
    assert causes(world, "FR-fr") == {"no_translator": (1, [])}
    one, other = (world.person(name, ["annotator"], france) for name in ("one", "other"))
    assert causes(world, "FR-fr") == {"translation": (1, ["one", "other"])}
    translating.take_translation(other, world.project.pk)
    translation(world, second, france, State.IN_REVIEW, by=one)
    translation(world, third, france, State.CHANGES_REQUESTED, by=one)
    assert causes(world, "FR-fr") == {
        "translation": (1, ["other"]),
        "no_validator": (1, []),
        "returned": (1, ["one"]),
    }
    reopen_item(world.admin, second, "The key is wrong.")
    days_pass(monkeypatch, 3)
    assert causes(world, "FR-fr") == {"translation": (2, ["one", "other"]), "original": (1, [])}
    assert translating.waiting(access.enter(other, "dance")).count() == 2


def test_only_overseers_learn_whom_work_waits_for(world):
    world.submitted()
    told = row(world, user=world.annotator)["causes"]
    assert len(told) == 2
    assert all((each["people"], each["items_url"], each["action"]) == ([], None, None) for each in told)
    assert world.api(world.annotator).get(f"{API}/items/?held_up_by=review").status_code == 400
    assert world.api(world.annotator).get(f"{API}/progress/?locale=EG-ar").status_code == 404


def test_the_slowest_country_comes_first_and_the_headline_names_it(world):
    world.approved()
    page = world.browser(world.admin)
    assert "Egypt (Arabic)</strong>" in (text := page.get("/p/dance/progress/").text)
    assert "no finish in sight" in text
    for _ in range(2):
        Item.objects.create(
            project=world.project, locale=world.egypt, author=world.foreigner, state="approved"
        )
    rows = world.api(world.admin).get(f"{API}/progress/").json()["locales"]
    assert [each["locale"] for each in rows] == ["IN-hi", "EG-ar"]
    finish = timezone.now().date() + timedelta(weeks=59)
    assert "India (Hindi)</strong>" in (text := page.get("/p/dance/progress/").text)
    assert f"finishes last, on {finish.day} {finish:%b %Y}" in text


def test_only_a_country_that_misses_the_plan_is_late_and_is_asked_for_more_people(world):
    world.approved()
    today, page = timezone.now().date(), world.browser(world.admin)
    finish = date.fromisoformat(row(world)["finish"])
    for days_over, words in ((0, ""), (1, "1 week late"), (8, "2 weeks late")):
        set_schedule(world.admin, world.project, start=today, end=finish - timedelta(days=days_over))
        text = page.get("/p/dance/progress/").text
        assert ('class="late' in text) == ("role=annotator&amp;locale=IN-hi" in text) == bool(words)
        assert words in text


@pytest.mark.either_database
def test_approvals_are_drawn_against_the_plan(world):
    now, api = timezone.now(), world.api(world.admin)
    earlier, *_today = (world.approved() for _ in range(3))
    Item.objects.filter(pk=earlier.pk).update(state_since=now - timedelta(days=5))

    def day(offset):
        return str(now.date() + timedelta(days=offset))

    for wrong in (day(-10), day(4000), "soon"):
        refusal = api.put(f"{API}/progress/plan/", {"start": day(-10), "end": wrong})
        assert refusal.status_code == 400 and "end" in refusal.text
    page = world.browser(world.admin)
    assert page.post("/p/dance/progress/", {"start": day(-10), "end": day(30)}).status_code == 302
    assert api.get(f"{API}/progress/").json()["timeline"] == {
        "days": [{"day": day(-5), "approved": 1}, {"day": day(0), "approved": 3}],
        "target": 120,
        "plan": {"start": day(-10), "end": day(30)},
        "planned": 30,
    }
    text = page.get("/p/dance/countries/IN-hi/").text
    assert 'points="0.0,100.0 100.0,0.0"' in text and '25.0,95.0"' in text
