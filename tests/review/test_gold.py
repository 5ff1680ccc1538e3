"""Gold items in validators' queues, and the quiz that is made of them."""

import re

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from annotation import access
from annotation.items.sending import reopen_item
from annotation.models import Item, Phase
from review.models import LedgerEntry, Verdict
from review.quality import gold_queue
from review.quality.gold import make_gold, retire_gold
from review.quality.quiz import quiz_result, restart_quiz
from review.quality.report import QualityReport
from review.reviewing.claims import waiting_count
from review.stages import STAGES, VALIDATION


@pytest.fixture
def gold_first(world, monkeypatch):
    """Every lot falls on gold."""
    world.configure(gold_percent=50)
    monkeypatch.setattr(gold_queue, "in_share", lambda *lot: True)
    return world


def waiting(world, user, stage=VALIDATION):
    return waiting_count(access.get_member(user, world.project.pk), stage)


def everything_seen(world, decision):
    """All that a validator can read of one review, during it and afterwards, less what always differs."""
    client = world.browser(world.validator)
    claim = world.answered()
    item = claim.revision.item
    seen = [client.get(f"/claims/{claim.pk}/")]
    seen += [client.post(f"/api/claims/{claim.pk}/verdict/", {"decision": decision, "note": "Seen."})]
    seen += [client.get(f"/api/items/{item}/{part}") for part in ("", "history/", "revisions/")]
    seen += [client.get(f"/items/{item}/"), client.get(f"/p/dance/items/?q={item}")]
    seen += [client.get(f"/api/projects/dance/items/?q={item}&phase={phase}") for phase in ("main", "gold")]
    varying = rf"{item}|/claims/\d+|\(\d+\)|\d{{4}}-\d\d-\d\d[T ][\d:.+]+|value=\"\w{{64}}\""
    return item, [(reply.status_code, re.sub(varying, "", reply.content.decode())) for reply in seen]


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_gold_looks_and_pays_like_any_other_item_during_the_review_and_after(gold_first, decision):
    world = gold_first
    original = make_gold(world.analyst, world.submitted()).item
    real = world.submitted()
    (copy, of_gold), (second, of_real) = everything_seen(world, decision), everything_seen(world, decision)
    assert (copy.copy_of, second) == (original, real)
    assert of_gold == of_real
    assert len(set(LedgerEntry.objects.filter(user=world.validator).values_list("activity", "amount"))) == 1
    assert not LedgerEntry.objects.filter(item=copy, user=world.annotator).exists()
    own = world.api(world.annotator).get("/api/projects/dance/items/").json()["results"]
    assert {(each["id"], each["phase"]) for each in own} == {(str(original), "main"), (str(real), "main")}
    states = world.api(world.admin).get("/api/projects/dance/progress/").json()["locales"]
    assert sum(sum(row["states"].values()) for row in states) == 1


def test_the_queue_s_count_falls_by_one_whatever_is_served(world):
    world.configure(gold_percent=50)
    for _ in range(3):
        make_gold(world.analyst, world.submitted())
    assert (waiting(world, world.validator), world.claim()) == (0, None)
    for _ in range(25):
        world.submitted()
    served = []
    for left in range(waiting(world, world.validator), 0, -1):
        assert waiting(world, world.validator) == left
        served.append(world.review())
    assert world.claim() is None
    golden = [item.copy_of_id for item in served if item.phase == Phase.GOLD]
    assert len(golden) == len(set(golden)) > 0


def test_no_gold_is_served_at_a_rate_of_zero_nor_to_someone_who_knows_it(gold_first):
    world = gold_first
    world.configure(gold_percent=0)
    make_gold(world.analyst, world.approved(world.both))
    make_gold(world.analyst, fresh := world.submitted())
    world.submitted()
    assert world.review().phase == Phase.MAIN
    world.configure(gold_percent=50)
    retire_gold(world.analyst, fresh)
    world.submitted()
    assert world.review().phase == Phase.MAIN
    world.submitted()
    assert world.review(reviewer=world.both).phase == Phase.MAIN


def test_a_planted_defect_is_in_each_copy_and_scores_the_validators(gold_first):
    world = gold_first
    item = world.submitted()
    for defect, planted in (("wrong-key", {}), ("", {"answer_index": 2})):
        with pytest.raises(ValidationError):
            make_gold(world.analyst, item, defect, planted)
    made = world.api(world.analyst).post(
        f"/api/items/{item}/gold/", {"defect": "wrong-key", "planted": {"answer_index": 2}}
    )
    assert made.json()["planted"] == {"answer_index": 2}
    world.submitted()
    caught, missed = world.review("revise"), world.review("approve", world.both)
    assert caught.public_id != missed.public_id
    assert [each.revision.answer_index for each in (caught, missed, Item.objects.get(pk=item.pk))] == [
        2,
        2,
        1,
    ]
    report = QualityReport(access.get_member(world.analyst, world.project.pk))
    scores = {user: (figures.gold.count, figures.gold.n) for user, figures in report.by_validator()}
    assert scores == {world.validator: (1, 1), world.both: (0, 1)}
    assert (report.overall.blind.n, report.by_author()) == (0, [])
    (listed,) = world.api(world.admin).get("/api/projects/dance/gold/").json()["results"]
    assert (listed["reviews"], listed["approvals"]) == (2, 1)
    assert b"Planted defect" in world.browser(world.admin).get(f"/items/{caught}/").content


def test_a_trainee_answers_five_clean_gold_items_unpaid_and_can_be_given_another_try(world):
    trainee = world.person("new", ["annotator"], world.india)
    trainee.memberships.update(status="trainee")
    make_gold(world.analyst, world.submitted(), "wrong-key", {"answer_index": 0})
    assert quiz_result(trainee, world.project) == (0, 0, 0)
    clean = {make_gold(world.analyst, world.submitted()).item for _ in range(6)}
    asked = set()
    for number in range(5):
        world.claim(trainee, "qualification")
        assert waiting(world, trainee, STAGES["qualification"]) == 5 - number
        claim = world.answered(trainee, right=number > 0, stage="qualification")
        asked.add(claim.revision.item)
    assert b"That is right" in world.browser(trainee).get(f"/claims/{claim.pk}/").content
    assert world.claim(trainee, "qualification") is None
    assert world.claim(world.both, "qualification") is None
    assert quiz_result(trainee, world.project) == (5, 5, 4)
    assert not Verdict.objects.exists()
    assert not LedgerEntry.objects.filter(user=trainee).exists()
    with pytest.raises(PermissionDenied):
        restart_quiz(trainee, trainee, world.project)
    restart_quiz(world.admin, trainee, world.project)
    assert quiz_result(trainee, world.project) == (5, 0, 0)
    assert {world.claim(trainee, "qualification").revision.item} == clean - asked


def test_whoever_makes_a_reopened_question_gold_reads_why_it_is_back(world):
    item = world.approved()
    reopen_item(world.admin, item, "The year is disputed.", "in_review")
    page = world.browser(world.analyst).get(f"/items/{item}/gold/")
    assert "The year is disputed." in page.content.decode()
