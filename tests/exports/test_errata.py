"""Errata follow what becomes of a released question. The text is model-written."""

import pytest
from pytest_django.asserts import assertInHTML
from rest_framework.test import APIClient

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Event
from evaluation.results.corrections import corrections
from exports.errata.entries import errata, report_erratum
from exports.errata.withdrawals import withdraw_erratum
from exports.models import Erratum
from exports.releases import comparing, selection
from exports.releases.contents import describe
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.samples import Design, draw_sample
from tests.exports.making import built, finish_jobs, imported, unpacked
from tests.world import question

URL = "/api/projects/dance/releases/v1/errata/"
HINDI, ENGLISH = question()["options"], question()["options_en"]
BACKWARDS = {"options": HINDI[::-1], "options_en": ENGLISH[::-1]}


def freeze(world, name="v1", **options):
    return freeze_release(world.admin, world.project, name, **options)


def edit(world, item, changes):
    reopen_item(world.admin, item, "Look again.")
    submit_item(world.annotator, save_draft(world.annotator, item, changes))


def statuses(release):
    return [(entry.found_by, entry.status) for entry in errata(release, every=True)]


def state(item):
    item.refresh_from_db()
    return item.state


def corrected_key(release):
    """The English text that corrected scores count as right, or None if the question is struck out."""
    (key,) = corrections(release).values()
    return None if key is None else release.held().get().record["options_en"][key]


@pytest.mark.parametrize(
    ("changes", "right"),
    [
        ({"answer_index": 2}, "Khartal"),
        (BACKWARDS, "Khartal"),
        (BACKWARDS | {"answer_index": 0}, "Damaru"),
        ({"answer_index": 2, "question_en": "What do bhajan singers hold?"}, None),
        (
            {"options": [HINDI[0], "पायल", *HINDI[2:]], "options_en": [ENGLISH[0], "Payal", *ENGLISH[2:]]},
            None,
        ),
    ],
)
def test_a_key_that_is_changed_is_an_erratum_once_it_is_approved(world, changes, right):
    item = world.approved()
    release = freeze(world, balance_keys=True, seed=3)
    edit(world, item, changes)
    assert errata(release) == []
    world.review()
    assert (statuses(release), corrected_key(release)) == ([("key_change", "fixed")], right)
    assert errata(freeze(world, "v2")) == []
    reopen_item(world.admin, item, "Once more.", "in_review")
    assert (len(errata(release)), corrected_key(release)) == (1, right)
    world.review("revise", defects=["wrong-key"])
    assert corrected_key(release) is None


@pytest.mark.parametrize(
    "changes",
    [
        BACKWARDS | {"answer_index": 2},
        {"options_en": [ENGLISH[0], "Ghunghru", *ENGLISH[2:]]},
        {"options": [f"{text}।" for text in HINDI], "options_en": [text.lower() for text in ENGLISH]},
    ],
)
def test_a_right_option_that_is_moved_or_respelt_is_no_erratum(world, changes):
    item = world.approved()
    release = freeze(world)
    edit(world, item, changes)
    world.review()
    assert statuses(release) == []


def test_a_key_that_is_changed_back_corrects_nothing_and_the_public_never_reads_the_new_one(world):
    item = world.approved()
    release = built(world, withhold_keys=True)
    world.api(world.admin).patch("/api/projects/dance/releases/v1/", {"published": True})
    edit(world, item, {"answer_index": 2})
    world.review()
    assert "Khartal" in world.api(world.analyst).get(URL).text
    for url in (URL, "/releases/dance/v1/"):
        told = APIClient().get(url).text
        assert item.public_id in told and "Khartal" not in told
    edit(world, item, {"answer_index": 1})
    world.review()
    assert (statuses(release), corrections(release)) == ([("key_change", "overruled")], {})


def test_a_report_goes_to_review_and_an_approval_of_the_same_text_overrules_it(world):
    item, other = world.approved(), world.approved()
    release = freeze(world)
    report = {"item": item.public_id, "defects": ["wrong-key"], "note": "It fits two dances."}
    assert [world.api(world.analyst).post(URL, report).json()["status"] for _ in range(2)] == ["open"] * 2
    assert state(item) == "in_review" and Event.objects.filter(verb="reopened").count() == 1
    assert "It fits two dances." in world.browser(world.annotator).get(f"/items/{item.public_id}/").text
    assert [row.item for row in freeze(world, "v2").held()] == [other]
    assert corrections(release) == {item.public_id: None}
    world.review()
    assert (statuses(release), corrections(release)) == ([("report", "overruled")], {})
    later = freeze(world, "v3")
    assert (later.item_count, statuses(later)) == (2, [])
    world.api(world.analyst).post(URL, report)
    assert (state(item), statuses(later)) == ("in_review", [("report", "open")])


@pytest.mark.parametrize(("defect", "status"), [("wrong-key", "overruled"), ("unclear-options", "fixed")])
def test_a_reported_key_is_confirmed_by_approving_an_edit_that_keeps_it(world, defect, status):
    item = world.approved()
    release = freeze(world)
    edit(world, item, BACKWARDS | {"answer_index": 2, "explanation_en": "They are ankle bells."})
    world.review()
    report_erratum(world.analyst, release, item.public_id, [defect])
    world.review()
    assert (statuses(release), bool(corrections(release))) == ([("report", status)], status == "fixed")


def test_a_reported_key_that_is_mended_is_one_erratum_and_still_corrects_the_old_release(world):
    item = world.approved()
    release = freeze(world)
    report_erratum(world.analyst, release, item.public_id, ["wrong-key"])
    world.review("revise", defects=["wrong-key"])
    submit_item(world.annotator, save_draft(world.annotator, item, {"answer_index": 3}))
    world.review()
    assert statuses(release) == [("validation", "fixed"), ("report", "fixed")]
    assert corrected_key(release) == "Damaru"
    for entry in errata(release):
        withdraw_erratum(world.admin, release, entry.id, "Tidying up.")
    assert corrected_key(release) == "Damaru"


def test_withdrawing_a_mistyped_report_is_recorded_and_gives_the_approval_back(world):
    (item,) = imported(world, 1)
    release, api = freeze(world), world.api(world.analyst)
    first, second = (
        report_erratum(world.analyst, release, item.public_id, [d]) for d in ("duplicate", "off-topic")
    )
    assert api.post(f"{URL}{first.id}/withdraw/", {"reason": " "}).status_code == 400
    assert api.post(f"{URL}report-0/withdraw/", {"reason": "Mistyped."}).status_code == 404
    assert [
        api.post(f"{URL}{first.id}/withdraw/", {"reason": "Mistyped."}).status_code for _ in range(2)
    ] == [200, 200]
    assert state(item) == "in_review"
    page = world.browser(world.admin).post(
        f"/p/dance/releases/v1/errata/{second.id}/withdraw/", {"reason": "The same slip."}, follow=True
    )
    assert "The same slip." in page.text
    assertInHTML("<strong>0</strong> errata", page.text)
    assert (state(item), corrections(release), api.get(URL).json()["count"]) == ("approved", {}, 0)
    listed = api.get(URL, {"all": "true"}).json()["results"]
    assert [(row["status"], row["reason"]) for row in listed] == [
        ("withdrawn", "The same slip."),
        ("withdrawn", "Mistyped."),
    ]
    assert [event.actor for event in item.events.filter(verb="erratum_withdrawn")] == [
        world.analyst,
        world.admin,
    ]
    assert freeze(world, "v2").item_count == 1
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []


def test_a_withdrawal_approves_nothing_that_is_in_review_for_another_reason(world):
    item = world.approved()
    release = freeze(world)
    entry = report_erratum(world.analyst, release, item.public_id, ["duplicate"])
    reopen_item(world.admin, item, "Is the source sound?", "in_review")
    withdraw_erratum(world.analyst, release, entry.id, "Mistyped.")
    assert state(item) == "in_review"


def test_a_report_that_never_went_to_review_holds_its_question_back(world):
    """As 0.1.0 stored them."""
    item = world.approved()
    release = freeze(world)
    Erratum.objects.create(revision=item.revision, defects=["duplicate"], created_by=world.analyst)
    assert selection.preview(world.admin, world.project, {}).reasons == {"reported": 1}
    reopen_item(world.analyst, item, "Is it a repeat?", "in_review")
    world.review()
    assert selection.preview(world.admin, world.project, {}).count == 1 and errata(release) == []


def test_comparing_names_an_edited_option_by_its_released_letter(world):
    item = world.approved()
    old = freeze(world, balance_keys=True, seed=1)
    edit(world, item, {"options_en": [*ENGLISH[:3], "Dholak"]})
    world.review()
    # The shuffle also depends on the question's id, which is random.
    for seed in range(100):
        new = freeze(world, f"v2.{seed}", balance_keys=True, seed=seed)
        if (place := new.held().get().record["options_en"].index("Dholak")) != 3:
            break
    (detail,) = comparing.details(old, new, comparing.compare(old, new).differences)
    assert place != 3 and [change.label for change in detail.changes] == [f"Option {'ABCD'[place]}"]


def test_after_a_takedown_the_datasheet_counts_what_remains_as_it_was_at_freezing(world, tmp_path):
    kept = [world.approved(), world.approved(), *imported(world, 1)]
    alike = freeze(world, "alike")
    gone = world.approved(world.both, explanation_en="Option B is right.")
    draw_sample(world.analyst, world.project, Design(size=1))
    release = built(world, balance_keys=True)
    reopen_item(world.admin, kept[0], "Look again.", "in_review")
    world.review(reviewer=world.both)
    take_down(world.admin, world.project, "question", gone.public_id, "A court order.")
    finish_jobs(world)
    release.refresh_from_db()
    facts, expected = (describe(each, "full").facts for each in (release, alike))
    assert facts["evidence"].pop("spot_checks")[0]["covered"] == 3
    del expected["evidence"]["spot_checks"]
    assert facts == expected | {"frozen_items": 4}
    datasheet = (unpacked(release, tmp_path / "v1") / "DATASHEET.md").read_text()
    assert "1 of 3" in datasheet and " of 4" not in datasheet
