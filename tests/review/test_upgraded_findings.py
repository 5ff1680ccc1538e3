"""The upgrade sends back to review what 0.1.0 approved over a finding that nobody had answered."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation.activity.events import record_event
from annotation.items.sending import recall_item, reopen_item, submit_item
from annotation.items.states import review_all_again
from annotation.models import Item
from review.models import Gold, LedgerEntry
from review.quality.appeals import appeal_item
from review.quality.gold import make_gold
from review.quality.samples import Design, draw_sample
from tests.review.test_objections import notes, objections, reworded, spot_check_finds_a_wrong_key

migration = import_module("review.migrations.0008_unanswered_findings")


def upgraded():
    migration.raise_unanswered_findings(apps, None)
    return Item.objects.get()


def returned(world, decision="revise"):
    world.submitted()
    return world.review(decision, note="FOUND")


def resent_unchanged(world):
    submit_item(world.admin, returned(world))


def recalled_in_mid_round(world):
    world.configure(quorum=2)
    reworded(world, recall_item(world.annotator, returned(world, "reject")))
    world.configure(quorum=1)


def reopened(world):
    reopen_item(world.admin, world.approved(), "FOUND", "in_review")


@pytest.mark.parametrize("story", [resent_unchanged, recalled_in_mid_round, reopened])
def test_an_approval_over_an_unanswered_finding_is_reviewed_again_with_the_finding_in_view(world, story):
    story(world)
    world.review(reviewer=world.both)
    item = upgraded()
    assert (item.state, notes(world, world.both)) == ("in_review", ["FOUND"])
    assert (
        "reopened when the software was upgraded"
        in world.browser(world.annotator).get(f"/items/{item}/").text
    )
    assert world.review(reviewer=world.both).state == "approved"
    assert LedgerEntry.objects.filter(activity="authoring").count() == 1


@pytest.mark.parametrize(
    ("approved", "defects"),
    [("before", ["wrong-key"]), ("after", []), ("not yet", []), ("not yet", ["wrong-key"])],
)
def test_a_spot_check_that_reached_nobody_is_shown_once(world, monkeypatch, approved, defects):
    def as_in_0_1_0(actor, item, _state, checked_revision, **data):
        record_event(actor, item, "spot_checked", **data)

    monkeypatch.setattr("review.stages.spot_check.raise_objection", as_in_0_1_0)
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    review_all_again(world.admin, world.project.pk, [item.pk], "Its batch failed spot check 1.")
    if approved == "before":
        world.review()
    world.review("revise", world.analyst, "spot_check", defects=defects, note="FOUND")
    if approved == "after":
        world.review()
    assert (upgraded().state, notes(world).count("FOUND")) == ("in_review", 1)


def test_gold_that_failed_a_spot_check_is_retired(world, monkeypatch):
    monkeypatch.setattr("review.stages.spot_check.retire_gold", lambda *_: None)
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    make_gold(world.admin, item)
    spot_check_finds_a_wrong_key(world)
    assert (upgraded().state, Gold.objects.get().retired) == ("approved", True)


def test_the_defects_of_an_erratum_from_0_1_0_reach_the_validator_of_the_reopened_question(world):
    item = world.approved()
    record_event(world.analyst, item, "erratum_reported", erratum=1, defects=["wrong-key"])
    reopen_item(world.admin, item, "Reported.", "in_review")
    assert [each["defects"] for each in objections(world)] == [["wrong-key"], []]


def mended(world):
    reworded(world, returned(world))
    world.review(reviewer=world.both)


def adjudicated(world):
    appeal_item(world.annotator, returned(world, "reject"), "It is sound.")
    world.review("approve", world.analyst, "adjudication")


def approved_by_its_finder(world):
    resent_unchanged(world)
    world.review()


def sent_back_with_its_batch(world):
    review_all_again(world.admin, world.project.pk, [world.approved().pk], "Its batch failed spot check 1.")
    world.review()


@pytest.mark.parametrize("story", [mended, adjudicated, approved_by_its_finder, sent_back_with_its_batch])
def test_an_approval_stands_where_every_finding_was_answered(world, story):
    story(world)
    assert upgraded().state == "approved"
