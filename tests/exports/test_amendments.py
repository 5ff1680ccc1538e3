"""Amended items in releases, errata, spot checks and `verify`. The text is model-written."""

import pytest

from annotation.items.amending import amend_item
from annotation.models import Item, Rendition, State
from annotation.models.base import redact
from exports.errata.entries import errata, report_erratum
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.samples import Design, draw_sample
from review.quality.sending_back import send_back
from tests.exports.making import built, finish_jobs, records, unpacked
from tests.exports.test_errata import edit, statuses

pytestmark = [pytest.mark.django_db, pytest.mark.either_database]
TYPO = {"options_en": ["Manjira", "Ghungru", "Khartal", "Damaru"]}
RETAG = {"dance": "Odissi"}


def amend(world, item, changes):
    return amend_item(world.admin, item, changes, "Proofread")


def faults():
    return {each.name: each.examples for each in run_checks(list(CHECKS)) if each.faults}


def test_the_datasheet_counts_amendments_and_keeps_their_evidence(world, tmp_path):
    items = [world.approved() for _ in range(3)]
    draw_sample(world.admin, world.project, Design(size=1))
    amend(world, items[0], TYPO), amend(world, items[1], RETAG)
    release = built(world)
    assert {record["dance"] for record in records(release)} == {"Kathak", "Odissi"}
    evidence = release.facts["evidence"]
    assert (release.facts["items_by_approvals"], evidence["spot_checks"][0]["covered"]) == ({"1": 3}, 3)
    (sheet,) = unpacked(release, tmp_path).rglob("DATASHEET.md")
    assert "without a new review: 2 of 3 (66.7%), of which 1 for a typo" in sheet.read_text()
    take_down(world.admin, world.project, "question", items[0].public_id, "A court's order")
    finish_jobs(world)
    assert not faults()


def test_verify_finds_an_amendment_that_is_more_than_a_typo(world):
    item = amend(world, world.approved(), TYPO)
    assert not faults()
    redact(Rendition.objects.filter(revision=item.revision.amends, language="en"), question="Who rings?")
    assert list(faults()) == ["amendments"]


def test_an_open_spot_check_still_judges_and_sends_back_what_was_amended(world):
    items = [world.approved() for _ in range(3)]
    before = freeze_release(world.admin, world.project, "v1")
    sample = draw_sample(world.admin, world.project, Design(size=1, max_rate=0.96))
    for item in items:
        amend(world, item, RETAG)
    after = freeze_release(world.admin, world.project, "v2")
    assert world.review("revise", world.analyst, "spot_check").state == State.CHANGES_REQUESTED
    assert statuses(before) == statuses(after) == [("spot_check", "open")]
    assert send_back(world.analyst, sample).ending.reopened == 2


def test_an_analyst_cannot_amend_what_a_spot_check_hides(world):
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    reply = world.api(world.analyst).post(f"/api/items/{item.public_id}/amend/", RETAG | {"reason": "Retag"})
    assert reply.status_code == 403


@pytest.mark.parametrize(
    ("changes", "defect", "status"),
    [
        (RETAG, "unclear-options", "overruled"),
        (TYPO, "off-topic", "overruled"),
        (TYPO, "unclear-options", "fixed"),
    ],
)
def test_an_amendment_fixes_only_an_erratum_that_it_can_have_mended(world, changes, defect, status):
    item = world.approved()
    release = freeze_release(world.admin, world.project, "v1")
    report_erratum(world.admin, release, item.public_id, [defect])
    amend(world, item, changes)
    assert statuses(release) == [("report", "open")]
    world.review()
    assert statuses(release) == [("report", status)]


def test_a_typo_in_the_right_option_is_no_change_of_key(world):
    item = world.approved()
    release = freeze_release(world.admin, world.project, "v1")
    amend(world, item, TYPO | {"options": ["मंजीरा", "घुंघरू", "खड़ताल", "डमरू"]})
    edit(world, item, {"explanation_en": "They are bells."})
    world.review()
    assert errata(release) == []


def test_the_api_amends_a_whole_record_that_is_sent_back_but_not_its_key(world):
    client, url = world.api(world.analyst), f"/api/items/{world.approved().public_id}/"
    record = client.get(url).json() | {"reason": "Proofread"}
    refused = [{"answer": "A"}, {"reason": ""}, {"source_id": world.source().public_id}, {"country": "EG"}]
    assert [client.post(f"{url}amend/", record | each).status_code for each in refused] == [400] * 4
    reply = client.post(f"{url}amend/", record | TYPO).json()
    assert (reply["state"], reply["revision"], reply["options_en"][1]) == ("approved", 2, "Ghungru")
    assert "reason" not in reply.get("ignored", [])
    assert client.post(f"{url}amend/", record | RETAG).status_code == 409
    assert Item.objects.get().tags["dance"] == "Kathak"
