from collections import Counter
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import recall_item, submit_item
from annotation.models import Reveal, State
from annotation.people import team
from review.models import Claim, LedgerEntry, Verdict
from review.reviewing.claims import answer_claim
from review.reviewing.verdicts import record_verdict
from tests.world import question, together


def expire():
    Claim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def validators(world, count):
    return [world.person(f"v{number}", ["validator"], world.india) for number in range(count)]


def test_options_are_shuffled_alike_in_both_languages_and_indexes_are_as_shown(world):
    client, record, orders = world.api(world.validator), question(), set()
    for _ in range(8):
        world.submitted()
        claim = client.post("/api/projects/dance/claims/").json()
        orders.add(tuple(claim["options_en"]))
        pairs = dict(zip(claim["options_en"], claim["options"], strict=True))
        assert pairs == dict(zip(record["options_en"], record["options"], strict=True))
        right = claim["options_en"].index("Ghungroo")
        assert (
            client.post(f"/api/claims/{claim['id']}/answer/", {"choice": right}).json()["answer_index"]
            == right
        )
        assert (
            client.post(f"/api/claims/{claim['id']}/verdict/", {"decision": "approve"}).json()["state"]
            == "approved"
        )
    assert len(orders) > 1
    assert client.post("/api/projects/dance/claims/").status_code == 204
    assert set(world.project.items.values_list("revision__answer_index", flat=True)) == {1}


def test_options_that_name_each_other_keep_their_order(world):
    for _ in range(4):
        world.submitted(options_en=["Manjira", "Ghungroo", "Khartal", "Both A and B"])
        assert world.claim().order == [0, 1, 2, 3]
        world.review()


def test_nobody_reviews_what_they_wrote_or_edited(world):
    world.submitted(world.both)
    assert world.claim(world.both) is None
    world.review()
    team.add_member(
        world.admin, world.project, username=world.admin.username, role="validator", locale=world.india
    )
    submit_item(world.annotator, save_draft(world.admin, world.draft(), {"question_en": "What is tied?"}))
    assert world.claim(world.admin) is None
    assert world.claim(world.both)


def test_a_validator_gets_only_their_own_country_s_items(world):
    world.submitted()
    assert world.claim(world.foreigner) is None


@pytest.mark.parametrize("who", ["validator", "both", "rater"])
def test_the_key_is_nowhere_until_the_blind_answer_is_stored(world, who):
    source = world.source(passage="PASSAGE-SECRET and more")
    item = world.submitted(source=source, explanation_en="EXPLAINED-SECRET", evidence="PASSAGE-SECRET")
    person = getattr(world, who)
    client = world.browser(person)
    replies = [
        client.get(path)
        for path in (f"/items/{item}/", f"/p/dance/write/{item}/", "/p/dance/items/?q=kathak", "/p/dance/")
    ]
    replies += [client.get(f"/api/items/{item}/{part}") for part in ("", "history/", "revisions/")]
    replies += [client.get("/api/projects/dance/items/"), client.post("/api/projects/dance/exports/")]
    if who != "rater":
        replies += [client.post("/api/projects/dance/claims/")]
        claim = Claim.objects.get()
        replies += [
            client.get(f"/claims/{claim.pk}/"),
            client.post(f"/claims/{claim.pk}/", {"decision": "approve"}),
        ]
        replies += [client.post(f"/api/claims/{claim.pk}/verdict/", {"decision": "approve"})]
    for reply in replies:
        assert not any(leak in reply.content for leak in (b"SECRET", b"answer_index", b"Right option")), reply
    assert not Reveal.objects.exists()
    if who != "rater":
        assert b"SECRET" in client.post(f"/api/claims/{claim.pk}/answer/", {"choice": 0}).content
        assert b"EXPLAINED-SECRET" in client.get(f"/items/{item}/").content


def test_a_duplicate_hint_does_not_tell_a_validator_the_key(world):
    submit_item(world.annotator, save_draft(world.annotator, world.draft(), question()))
    client = world.api(world.both)
    guess = client.post("/api/projects/dance/items/", question()).json()
    hints = [
        client.patch(f"/api/items/{guess['id']}/", {"answer_index": key}).json()["findings"]
        for key in range(4)
    ]
    assert hints == [hints[0]] * 4
    assert [finding["code"] for finding in hints[0]] == ["duplicate-item"]


def test_only_a_first_sight_of_the_key_counts_as_a_first_exposure(world):
    world.submitted()
    submit_item(world.admin, world.review("revise"))
    world.review()
    assert list(Claim.objects.order_by("pk").values_list("first_exposure", flat=True)) == [True, False]


def test_the_blind_answer_is_written_once(world):
    world.submitted()
    claim = answer_claim(world.validator, world.claim(), 2)
    assert answer_claim(world.validator, claim, 2).answered_at == claim.answered_at
    with pytest.raises(Conflict):
        answer_claim(world.validator, claim, 1)
    with pytest.raises(ValidationError):
        answer_claim(world.validator, claim, 4)


@pytest.mark.parametrize(
    ("right", "verdict", "field"),
    [
        (False, {"decision": "approve", "note": " "}, "note"),
        (True, {"decision": "approve", "defects": ["wrong-key"]}, "defects"),
        (True, {"decision": "revise"}, "defects"),
        (True, {"decision": "reject", "defects": ["boring"]}, "defects"),
        (True, {"decision": "maybe"}, "decision"),
        (True, {"decision": "approve", "difficulty": "brutal"}, "difficulty"),
    ],
)
def test_an_unsound_verdict_is_a_400_that_names_the_field(world, right, verdict, field):
    world.submitted()
    response = world.api(world.validator).post(
        f"/api/claims/{world.answered(right=right).pk}/verdict/", verdict
    )
    assert (response.status_code, list(response.json())) == (400, [field])
    assert not Verdict.objects.exists()


def test_a_repeated_verdict_changes_nothing_and_a_different_one_is_refused(world):
    world.submitted()
    claim = world.answered()
    assert record_verdict(world.validator, claim, "approve") == record_verdict(
        world.validator, claim, "approve"
    )
    with pytest.raises(Conflict):
        record_verdict(world.validator, claim, "reject", note="On second thought")
    assert LedgerEntry.objects.count() == 2


def test_an_expired_claim_passes_to_the_next_validator_and_its_holder_is_refused(world):
    item = world.submitted()
    first = world.answered()
    assert world.claim(world.both) is None
    expire()
    assert world.claim(world.both).revision == item.revision
    with pytest.raises(Conflict):
        record_verdict(world.validator, first, "approve")


def test_a_slow_validator_keeps_their_work_if_nobody_took_it(world):
    world.submitted()
    claim = world.answered()
    expire()
    assert record_verdict(world.validator, claim, "approve").decision == "approve"


def test_a_verdict_on_a_recalled_or_since_edited_item_is_refused(world):
    item = world.submitted()
    claim = world.answered()
    item = save_draft(world.annotator, recall_item(world.annotator, item), {"answer_index": 0})
    submit_item(world.annotator, item)
    with pytest.raises(Conflict):
        record_verdict(world.validator, claim, "approve")
    assert world.claim().revision.number == 2


def test_a_suspended_validator_cannot_finish_a_claim(world):
    world.submitted()
    claim = world.answered(world.both)
    team.set_member_status(world.admin, world.both.memberships.get(role="validator"), "suspended")
    with pytest.raises(PermissionDenied):
        record_verdict(world.both, claim, "approve")


def test_the_database_refuses_a_second_holder_of_a_seat(world):
    world.submitted()
    claim = world.claim()
    claim.pk, claim.user = None, world.both
    with pytest.raises(IntegrityError), transaction.atomic():
        claim.save()


def test_a_second_validator_does_not_see_the_first_verdict_before_giving_their_own(world):
    world.configure(quorum=2)
    item = world.submitted()
    assert world.review("revise", note="FIRST-OPINION").state == State.IN_REVIEW
    assert world.claim() is None
    world.answered(world.both)
    assert b"FIRST-OPINION" not in world.api(world.both).get(f"/api/items/{item}/history/").content
    assert world.review("revise", world.both).state == State.CHANGES_REQUESTED
    assert b"FIRST-OPINION" in world.api(world.annotator).get(f"/api/items/{item}/history/").content


def test_validators_working_flat_out_never_share_an_item(live_world):
    world = live_world
    items = [world.submitted() for _ in range(30)]

    def work(validator):
        while claim := world.claim(validator):
            answer_claim(validator, claim, 0)
            record_verdict(validator, claim, "approve", note="Checked.")

    assert together(*(lambda person=person: work(person) for person in validators(world, 8))) == [None] * 8
    assert Counter(Claim.objects.values_list("revision__item", flat=True)) == {item.pk: 1 for item in items}
    assert LedgerEntry.objects.filter(activity="authoring").count() == 30


def test_one_person_s_simultaneous_requests_make_one_claim_and_one_verdict(live_world):
    world = live_world
    for _ in range(3):
        world.submitted()
    assert set(together(*[world.claim] * 6)) == {Claim.objects.get()}
    claim = world.answered()
    assert set(together(*[lambda: record_verdict(world.validator, claim, "approve")] * 6)) == {
        Verdict.objects.get()
    }
    assert LedgerEntry.objects.count() == 2


def test_simultaneous_verdicts_settle_an_item_once(live_world):
    world = live_world
    world.configure(quorum=3)
    item = world.submitted()
    claims = [world.answered(person) for person in validators(world, 3)]
    together(*(lambda claim=claim: record_verdict(claim.user, claim, "approve") for claim in claims))
    assert [event.data.get("state") for event in item.events.all()].count("approved") == 1
    assert Counter(LedgerEntry.objects.values_list("activity", flat=True)) == {
        "validation": 3,
        "authoring": 1,
    }
