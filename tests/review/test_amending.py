"""An amendment is a new revision, and all that review has found or begun on the old one carries over."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from annotation import access
from annotation.core.errors import Conflict
from annotation.items.amending import amend_item, correct_locked, lock_items
from annotation.items.corrections import Effect
from annotation.items.history import changes_to_review
from annotation.items.objections import open_objections
from annotation.items.records import draft_record
from annotation.models import Item, State
from annotation.projects import configuration
from review.models import Work
from review.quality.evidence import evidence_for
from review.quality.gold import make_gold
from review.quality.sensitivity import flag_item, uncleared
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES

pytestmark = pytest.mark.django_db


def typo(item):
    return {"question_en": draft_record(item).english.question.replace("ankles", "ankels")}


def amend(world, item, changes=None, **options):
    return amend_item(world.admin, item, changes or typo(item), "Proofread", **options)


def test_an_amendment_is_a_new_revision_that_stays_approved_and_pays_nothing(world):
    item = world.approved()
    paid = Work.objects.count()
    changes = {**typo(item), "dance": "Odissi"}
    amend(world, item, changes)
    amended = amend(world, item, changes)
    assert (amended.state, amended.revision.number, amended.revision.amends) == (
        State.APPROVED,
        2,
        item.revision,
    )
    assert amended.revision.tags["dance"] == amended.tags["dance"] == "Odissi"
    english = amended.revision.renditions.get(language="en")
    assert ("ankels" in english.question, english.writer) == (True, world.annotator)
    assert "odissi" in amended.draft.search
    assert Work.objects.count() == paid
    evidence = evidence_for(world.project, [amended.revision_id])
    assert [evidence[name] for name in ("revisions", "validated", "amended", "amended_in_words")] == [1] * 4
    assert evidence["blind_agreement"]["n"] == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"answer": "A"},
        {"options_en": ["Ghungroo", "Manjira", "Khartal", "Damaru"]},
        {"options_en": ["Manjira", "Ghungroo", "Khartal"]},
        {"question_en": "What do Kathak dancers never tie to their ankles? (1)"},
        {"question_en": "", "options_en": []},
    ],
)
def test_anything_larger_is_refused(world, changes):
    item = world.approved()
    with pytest.raises(ValidationError):
        amend(world, item, changes)
    assert item.revisions.count() == 1


def test_a_larger_change_can_go_back_to_review(world):
    item = amend(world, world.approved(), {"answer": "A"}, review=True)
    assert (item.state, item.round, item.revision.answer_index) == (State.IN_REVIEW, 2, 0)
    assert item.revision.amends is None
    assert [each.note for each in open_objections(item)] == ["Proofread"]


def test_the_next_validator_still_sees_what_was_changed_before_an_amendment(world):
    item = amend(world, amend(world, world.approved(), {"answer": "A"}, review=True))
    assert [each.label for each in changes_to_review(item, item.revision)] == ["Question", "Right option"]


def test_small_amendments_cannot_add_up(world):
    item = amend(world, world.approved(), {"options_en": ["Manjira", "Ghungri", "Khartal", "Damaru"]})
    with pytest.raises(ValidationError, match="more than a typo"):
        amend(world, item, {"options_en": ["Manjira", "Ghangri", "Khartal", "Damaru"]})


def test_it_needs_a_role_a_reason_and_a_sent_item(world):
    item = world.approved()
    with pytest.raises(PermissionDenied):
        amend_item(world.annotator, item, typo(item), "Mine")
    with pytest.raises(ValidationError, match="Say why"):
        amend_item(world.analyst, item, typo(item), " ")
    with pytest.raises(Conflict):
        amend(world, draft := world.draft())
    assert Item.objects.get(pk=draft.pk).version == draft.version


def test_each_of_many_items_succeeds_or_fails_by_itself(world):
    items = [world.approved(), world.approved(), world.approved(dance="Odissi"), world.draft()]
    admin = access.get_member(world.admin, world.project.pk)
    locked, versions = lock_items(admin, [item.pk for item in items]), [None, 0, None, None]
    wanted = [(item, {"dance": "Odissi"}, version) for item, version in zip(locked, versions, strict=True)]
    made = correct_locked(admin, wanted, "Retag", review=False)
    assert [each.effect for each in made] == [Effect.AMENDED, Effect.REFUSED, Effect.UNCHANGED, Effect.EDITED]
    assert [item.tags["dance"] for item in Item.objects.order_by("pk")] == [
        "Odissi",
        "Kathak",
        "Odissi",
        "Odissi",
    ]


def test_a_difficulty_that_a_validator_set_lasts_until_it_is_amended(world):
    world.submitted()
    item = amend(world, world.review(difficulty="hard"), {"dance": "Odissi"})
    assert (item.difficulty, item.tags["difficulty"]) == ("hard", "easy")
    assert amend(world, item, {"difficulty": "easy"}).difficulty == "easy"


def test_an_open_claim_keeps_its_seat_and_its_verdict_counts(world):
    item = world.submitted()
    claim = world.answered()
    amend(world, item)
    assert world.claim(world.both) is None
    record_verdict(claim.user, claim, "approve")
    item.refresh_from_db()
    assert (item.state, item.revision.number) == (State.APPROVED, 2)


def test_a_quorum_under_way_goes_on_and_its_dispute_shows_every_verdict(world):
    world.configure(quorum=2)
    item = world.submitted()
    world.review("reject")
    amend(world, item)
    assert world.claim() is None
    assert world.review(reviewer=world.both).disputed
    amend(world, item, {"dance": "Odissi"})
    claim = world.answered(world.analyst, stage="adjudication")
    briefing = STAGES["adjudication"].briefing(claim, Item.objects.get(pk=item.pk))
    assert ([each["decision"] for each in briefing["verdicts"]], briefing["objections"]) == (
        ["reject", "approve"],
        [],
    )


def test_mending_words_bars_review_but_retagging_does_not(world):
    item = world.approved()
    amend_item(world.analyst, item, {"dance": "Odissi"}, "Retag")
    assert not item.contributions.exists()
    amend_item(world.analyst, item, typo(item), "Typo")
    assert item.contributions.get().user == world.analyst


def test_gold_can_be_retagged_but_not_reworded(world):
    item = make_gold(world.analyst, world.approved()).item
    assert amend(world, item, {"dance": "Odissi"}).tags["dance"] == "Odissi"
    with pytest.raises(Conflict, match="gold"):
        amend(world, item)


def waits(world):
    return uncleared(world.project.items.all(), world.project).exists()


def clear(world):
    claim = world.claim(world.analyst, "sensitivity")
    record_verdict(world.analyst, claim, "approve")


def test_a_clearance_carries_over_until_a_sensitive_term_is_added(world):
    world.save(
        configuration.TERMS,
        axis=world.project.axes.get(code="dance"),
        code="Rite",
        label="Rite",
        sensitive=True,
    )
    item = flag_item(world.annotator, world.approved(), "Sacred?")
    clear(world)
    amend(world, item, {**typo(item), "dance": "Odissi"})
    assert not waits(world)
    amend(world, item, {"dance": "Rite"})
    assert waits(world)
    clear(world)
    amend(world, item, {"difficulty": "hard"})
    assert not waits(world)


def test_taking_a_sensitive_term_off_does_not_escape_its_review(world):
    world.save(
        configuration.TERMS,
        axis=world.project.axes.get(code="dance"),
        code="Rite",
        label="Rite",
        sensitive=True,
    )
    amend(world, world.approved(dance="Rite"), {"dance": "Kathak"})
    assert waits(world)
    clear(world)
    assert not waits(world)
