from datetime import timedelta

import pytest
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from annotation import access
from annotation.items.drafts import create_item
from annotation.items.states import lock_item
from annotation.models import Membership
from review.models import Claim, LedgerEntry
from review.reviewing.claims import lock_claim
from tests.world import question

CLAIMS = "/api/projects/{}/claims/"


def test_a_whole_validation_takes_at_most_32_statements(live_world, django_assert_max_num_queries):
    live_world.submitted()
    api = live_world.api(live_world.validator)
    # Django's log also holds each transaction's COMMIT, which is not counted.
    with django_assert_max_num_queries(32 + 3):
        claim = api.post(CLAIMS.format(live_world.project.slug)).json()["id"]
        api.post(f"/api/claims/{claim}/answer/", {"choice": 0})
        verdict = api.post(f"/api/claims/{claim}/verdict/", {"decision": "approve", "note": "Checked."})
    assert (verdict.json()["state"], LedgerEntry.objects.count()) == ("approved", 2)


@pytest.mark.parametrize("step", ["answer", "verdict", "skip"])
def test_a_claim_out_of_reach_is_not_found_whatever_the_body(world, step):
    world.submitted()
    claim, api = world.claim(), world.api(world.both)
    for pk in (claim.pk, 10**30):
        for body in ({}, {"choice": 0, "decision": "approve"}):
            assert api.post(f"/api/claims/{pk}/{step}/", body).status_code == 404


def test_a_locked_claim_has_the_item_and_the_revision_that_a_plain_query_reads(world):
    # So that the item's id, the revision's and the key all differ.
    create_item(world.annotator, world.india, question(question_en="Which drum is left as a draft?"))
    world.submitted(answer_index=3)
    stored = Claim.objects.get(pk=world.claim().pk).revision
    with transaction.atomic():
        _member, claim, item = lock_claim(world.validator, Claim.objects.get().pk)
        assert model_to_dict(item) == model_to_dict(lock_item(item.pk)) == model_to_dict(stored.item)
    assert model_to_dict(claim.revision) == model_to_dict(stored)


def test_a_query_that_is_built_once_reads_the_rows_and_the_clock_anew(world, monkeypatch):
    world.submitted()
    first = world.claim()
    assert world.claim(world.both) is None
    later = first.expires_at + timedelta(seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert world.claim(world.both).revision == first.revision
    assert Claim.objects.get(pk=first.pk).status == "lapsed"

    assert access.get_member(world.both, world.project.pk).is_validator
    Membership.objects.filter(user=world.both, role="validator").update(status="suspended")
    assert not access.get_member(world.both, world.project.pk).is_validator
