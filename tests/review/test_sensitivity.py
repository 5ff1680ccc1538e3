import pytest

from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.models import Axis, Item, State, Term
from review.quality.samples import Design, draw_sample
from review.quality.sensitivity import flag_item, uncleared
from review.reviewing.verdicts import record_verdict


def held():
    return set(uncleared(Item.objects.all()))


def decide(world, decision, **verdict):
    claim = world.claim(world.analyst, "sensitivity")
    record_verdict(world.analyst, claim, decision, **verdict)
    return Item.objects.get(pk=claim.revision.item_id)


def test_sensitive_axes_and_terms_hold_an_item_until_it_is_cleared(world):
    world.approved()
    religious, ritual = world.approved(religion="Hinduism"), world.approved(dance="Theyyam")
    assert held() == set()
    Axis.objects.filter(code="religion").update(sensitive=True)
    Term.objects.filter(code="Theyyam").update(sensitive=True)
    assert held() == {religious, ritual}
    claim = world.api(world.analyst).post("/api/projects/dance/claims/", {"stage": "sensitivity"}).json()
    assert claim["briefing"]["terms"] == ["Religion: Hinduism"]
    assert decide(world, "approve") == religious
    assert held() == {ritual}


def test_a_new_flag_or_an_edit_needs_a_new_clearance(world):
    item = world.approved()
    for _ in range(2):
        flag_item(world.validator, item, "It names a sacred rite.")
    assert (held(), item.flags.count()) == ({item}, 1)
    decide(world, "approve")
    assert held() == set()
    flag_item(world.annotator, item, "I have doubts too.")
    assert held() == {item}
    assert decide(world, "revise", note="Name it as its people do.").state == State.CHANGES_REQUESTED
    submit_item(world.admin, item)
    decide(world, "approve")
    world.review("revise")
    submit_item(world.annotator, save_draft(world.annotator, item, {"question_en": "What is worn?"}))
    assert held() == {item}
    assert decide(world, "reject", defects=["insensitive"]).state == State.WITHDRAWN


def test_a_flag_raised_during_the_review_is_not_cleared_unread(world):
    item = flag_item(world.annotator, world.approved(), "First worry.")
    claim = world.claim(world.analyst, "sensitivity")
    flag_item(world.validator, item, "Second worry.")
    reply = world.browser(world.analyst).post(f"/claims/{claim.pk}/", {"decision": "approve"}, follow=True)
    assert b"Second worry." in reply.content
    assert held() == {item}


def test_a_verdict_of_not_respectful_is_a_flag(world):
    world.submitted()
    assert {world.review("revise", defects=["insensitive"])} == held()


@pytest.mark.parametrize("claimed_first", [False, True])
def test_the_sensitivity_queue_does_not_show_the_key_of_a_sampled_item(world, claimed_first):
    flag_item(world.annotator, world.approved(explanation_en="SECRET"), "Look.")
    claim = world.claim(world.analyst, "sensitivity") if claimed_first else None
    draw_sample(world.admin, world.project, Design(size=1))
    if claim:
        assert b"SECRET" not in world.browser(world.analyst).get(f"/claims/{claim.pk}/").content
        assert (
            world.api(world.analyst).post(f"/api/claims/{claim.pk}/answer/", {"choice": 0}).status_code == 409
        )
    assert world.claim(world.analyst, "sensitivity") is None
