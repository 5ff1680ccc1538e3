"""What the admin's home says waits for them."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Job
from annotation.people import team
from annotation.projects import configuration
from review.models import Claim
from review.onboarding import recording
from review.pay import periods
from review.quality.gold import make_gold
from review.quality.quiz import restart_quiz
from review.quality.sensitivity import flag_item
from tests.review.test_causes import API, days_pass, suspend


def inbox(world, kind, query=""):
    """Each entry's person or locale, with its message. Its action must open."""
    sections = world.api(world.admin).get(f"{API}/inbox/{query}").json()["sections"]
    entries = next((each["entries"] for each in sections if each["kind"] == kind), [])
    for entry in entries[:1]:
        page = world.browser(world.admin)
        assert page.get(entry["action"]["url"]).status_code == 200
        assert entry["message"] in page.get("/p/dance/").text
    return {each["user"] or each["locale"]: each["message"] for each in entries}


@pytest.mark.either_database
def test_trainees_who_are_ineligible_have_failed_or_are_stuck(world, monkeypatch):
    make_gold(world.analyst, world.submitted())
    criterion = world.save(configuration.CRITERIA, text="Has danced for five years")
    trainee = world.trainee()
    assert inbox(world, "trainee") == {}
    recording.record_eligibility(trainee, world.project, trainee, {criterion.pk: False})
    assert inbox(world, "trainee") == {"dance-trainee": "Does not meet every criterion"}
    recording.waive_step(world.admin, world.project, trainee, step="eligibility", reason="A scholar")
    world.answered(trainee, right=False, stage="qualification")
    assert inbox(world, "trainee") == {"dance-trainee": "Failed the quiz, with 0 of 1 right"}
    restart_quiz(world.admin, trainee, world.project)
    assert inbox(world, "trainee") == {}
    days_pass(monkeypatch, 8)
    assert inbox(world, "trainee") == {"dance-trainee": "Has taken no step for 8 days"}
    # A question of the quiz is a step, though it stores no event.
    claim = world.answered(trainee, stage="qualification")
    Claim.objects.filter(pk=claim.pk).update(created_at=timezone.now())
    assert inbox(world, "trainee") == {}


def test_invitations_are_unused_until_a_password_is_set_and_only_then_can_people_go_quiet(world, monkeypatch):
    assert inbox(world, "invitation")["dance-analyst"].startswith("Their link works until")
    for user in (world.analyst, world.validator, world.foreigner):
        user.password = "chosen"
        user.save()
    suspend(world, world.rater, "rater")
    world.submitted()
    assert inbox(world, "quiet") == {}
    days_pass(monkeypatch, 15)
    assert inbox(world, "invitation") == {"dance-both": "Their link has expired"}
    # Nothing waits for the analyst.
    assert set(inbox(world, "quiet")) == {"dance-annotator", "dance-validator", "dance-foreigner"}
    assert set(inbox(world, "quiet", "?locale=EG-ar")) == {"dance-foreigner"}


def test_work_that_nobody_may_take_whose_author_has_left_or_that_is_held_back(world):
    flag_item(world.validator, world.approved(), "It shows a closed rite.")
    world.draft(), world.submitted(world.foreigner, world.egypt)
    suspend(world, world.annotator, "annotator")
    assert inbox(world, "author_left") == {"dance-annotator": "1 draft is by an author who has left"}
    assert inbox(world, "held_back") == {None: "Sensitivity review is pending: 1 approved item"}
    suspend(world, world.analyst, "analyst")
    assert inbox(world, "unstaffed") == {
        "EG-ar": "1 item waits for review, and no validator may take it",
        "IN-hi": "1 item waits for “Sensitivity review”, and nobody may take it",
    }
    egypt = world.api(world.admin).get(f"{API}/inbox/?locale=EG-ar").json()["sections"]
    assert [(each["kind"], len(each["entries"])) for each in egypt] == [("unstaffed", 1)]


def test_an_unpaid_period_and_a_failed_job_stay_until_they_are_seen_to(world):
    world.approved()
    period = periods.close_period(world.admin, world.project)
    job = Job.objects.create(project=world.project, created_by=world.admin, kind="export", state="failed")
    assert inbox(world, "unpaid_period")[None].endswith("0.30 is not yet paid")
    assert inbox(world, "failed_jobs") == {None: "1 job has failed"}
    assert inbox(world, "unpaid_period", "?locale=IN-hi") == {}
    periods.mark_paid(world.admin, period, "TR-1")
    job.retried_as = Job.objects.create(project=world.project, created_by=world.admin, kind="export")
    job.save()
    assert inbox(world, "unpaid_period") == inbox(world, "failed_jobs") == {}


def test_a_new_project_is_led_to_its_first_approved_item_and_then_to_its_unpriced_work(world):
    world.project = configuration.create_project(world.admin, slug="new", name="New")
    api = world.api(world.admin)

    def left():
        steps = api.get("/api/projects/new/inbox/").json()["first_steps"]
        return [step["code"] for step in steps if not step["done"]]

    assert left() == ["country", "annotator", "validator", "rates", "training", "item", "approval"]
    world.india = world.add_locale("IN", "hi")
    world.person("annotator", ["annotator", "validator"], world.india)
    assert left()[0] == "validator", "Nobody reviews their own work"
    world.person("validator", ["validator"], world.india, status="trainee")
    assert left() == ["rates", "training", "item", "approval"]
    team.set_member_status(world.admin, world.project.memberships.get(user=world.validator), "active")
    world.rate("authoring", 20)
    world.submitted(question_type="", dance="", difficulty="")
    assert left() == ["approval"]
    world.review()
    found = api.get("/api/projects/new/inbox/").json()
    assert found["first_steps"] == []
    assert [entry["message"] for each in found["sections"] for entry in each["entries"]] == [
        "Validation: 1 piece of work has no rate"
    ]
    world.rate("validation", 10)
    assert "Nothing is stuck" in world.browser(world.admin).get("/p/new/").text


def test_the_number_of_queries_does_not_grow_with_people_or_locales(world):
    page, counts = world.browser(world.admin), []
    for code, language in (("FR", "fr"), ("LK", "si"), ("JP", "ja")):
        locale = world.add_locale(code, language)
        for status in ("active", "trainee", "suspended"):
            user = world.person(f"{code}-{status}", ["annotator"], locale)
            world.draft(user, locale)
            team.set_member_status(world.admin, user.memberships.get(), status)
        world.person(code, ["validator"], locale)
        world.approved(), world.submitted(world.foreigner, world.egypt)
        periods.close_period(world.admin, world.project)
        with CaptureQueriesContext(connection) as made:
            assert page.get("/p/dance/").status_code == page.get("/p/dance/progress/").status_code == 200
        counts.append(len(made))
    # A process reads each currency's exponent once.
    assert counts[0] >= counts[1] == counts[2]
