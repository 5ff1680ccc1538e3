"""Second reviews, skips, fixes, disagreements and appeals."""

from collections import Counter

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.module_loading import import_string

from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.fixes import accept_fix
from annotation.items.sending import recall_item, withdraw_item
from annotation.jobs.chores import CHORES
from annotation.models import State
from annotation.people.team import set_member_status
from review.models import Dispute, LedgerEntry
from review.quality.appeals import appeal_item
from review.quality.staffing import unstaffed
from review.quality.stranded import settle_stranded_items
from review.reviewing.claims import skip_claim
from review.reviewing.verdicts import record_verdict
from tests.world import together


def gaps(world):
    return [(gap.locale.code, gap.stage.name, gap.count) for gap in unstaffed(world.project)]


def disagreement(world):
    world.configure(quorum=2)
    world.submitted()
    world.review("approve", note="FIRST-OPINION")
    return world.review("reject", world.both, note="SECOND-OPINION")


def test_a_second_review_is_awaited_only_where_someone_may_give_it(world):
    world.configure(second_review_percent=100)
    world.submitted()
    assert world.review().state == State.IN_REVIEW
    assert world.claim() is None
    assert world.review(reviewer=world.both).state == State.APPROVED
    world.submitted(world.both)
    assert world.review().state == State.APPROVED


def test_only_a_share_of_items_gets_the_second_review(world):
    world.configure(second_review_percent=50)
    for _ in range(30):
        world.submitted()
    assert {world.review().state for _ in range(30)} == {State.APPROVED, State.IN_REVIEW}


def test_skipping_the_second_review_does_not_hold_the_item_up(world):
    world.configure(second_review_percent=100)
    item = world.submitted()
    world.review()
    skip_claim(world.both, world.claim(world.both))
    item.refresh_from_db()
    assert item.state == State.APPROVED
    assert LedgerEntry.objects.filter(activity="authoring").count() == 1


def test_a_suspension_strands_no_extra_review_and_waives_no_quorum(world):
    world.configure(second_review_percent=100)
    world.submitted()
    item = world.review()

    def state_after_chore():
        settle_stranded_items()
        item.refresh_from_db()
        return item.state

    assert state_after_chore() == State.IN_REVIEW
    set_member_status(world.admin, world.both.memberships.get(role="validator"), "suspended")
    world.configure(quorum=2)
    assert state_after_chore() == State.IN_REVIEW
    world.configure(quorum=1)
    assert [state_after_chore() for _ in range(2)] == [State.APPROVED] * 2
    assert LedgerEntry.objects.filter(activity="authoring").count() == 1
    assert settle_stranded_items in map(import_string, CHORES)


def test_a_skipped_item_goes_to_others_and_the_admin_hears_when_nobody_is_left(world):
    first, second = world.submitted(), world.submitted()
    client, claim = world.api(world.validator), world.claim()
    assert [client.post(f"/api/claims/{claim.pk}/skip/").status_code for _ in range(2)] == [204, 204]
    assert world.claim().revision == second.revision
    assert gaps(world) == []
    claim = world.claim(world.both)
    assert claim.revision == first.revision
    skip_claim(world.both, claim)
    world.submitted(world.foreigner, world.egypt)
    assert gaps(world) == [("IN-hi", "validation", 1), ("EG-ar", "validation", 1)]
    assert b"nobody may take it" in world.browser(world.admin).get("/p/dance/quality/").content
    assert not LedgerEntry.objects.exists()


def test_a_fix_is_given_as_shown_and_becomes_the_author_s_own_edit(world):
    item, client = world.submitted(), world.api(world.validator)
    claim = client.post("/api/projects/dance/claims/").json()
    client.post(f"/api/claims/{claim['id']}/answer/", {"choice": 0})
    options = [text.replace("Damaru", "Payal") for text in claim["options_en"]]
    fix = {"options_en": options, "answer_index": options.index("Payal")}
    verdict = f"/api/claims/{claim['id']}/verdict/"
    assert list(client.post(verdict, {"decision": "approve", "note": "x", "fix": fix}).json()) == ["fix"]
    assert client.post(verdict, {"decision": "revise", "fix": fix}).json()["state"] == "changes_requested"
    assert client.post(f"/api/items/{item}/accept-fix/").status_code == 403
    for path in (f"/items/{item}/", f"/p/dance/write/{item}/"):
        assert world.browser(world.annotator).get(path).content.count(b"Accept the fix") == 1
    for _ in range(2):
        record = world.api(world.annotator).post(f"/api/items/{item}/accept-fix/").json()
        assert (record["state"], record["revision"], record["answer"]) == ("in_review", 2, "D")
    assert record["options_en"] == ["Manjira", "Ghungroo", "Khartal", "Payal"]
    assert world.review().state == State.APPROVED


def test_a_fix_must_be_sound_and_never_overwrites_the_author_s_edits(world):
    world.submitted()
    with pytest.raises(ValidationError, match="same"):
        world.review("revise", fix={"options_en": ["A", "A", "B", "C"]})
    item = world.review("revise", fix={"question_en": "What is tied to a Kathak dancer's ankles?"})
    save_draft(world.annotator, item, {"question_en": "My own wording?"})
    with pytest.raises(Conflict):
        accept_fix(world.annotator, item)


def test_validators_who_disagree_go_to_an_analyst_who_sees_both_verdicts(world):
    item = disagreement(world)
    assert item.state == State.IN_REVIEW
    assert world.claim(world.person("third", ["validator"], world.india)) is None
    assert b"OPINION" not in world.api(world.annotator).get(f"/api/items/{item}/history/").content
    client = world.api(world.analyst)
    claim = client.post("/api/projects/dance/claims/", {"stage": "adjudication"}).json()
    assert claim["briefing"] is None
    shown = client.post(f"/api/claims/{claim['id']}/answer/", {"choice": 0}).json()["briefing"]
    assert [verdict["note"] for verdict in shown["verdicts"]] == ["FIRST-OPINION", "SECOND-OPINION"]
    reply = client.post(f"/api/claims/{claim['id']}/verdict/", {"decision": "approve", "note": "It holds."})
    assert reply.json()["state"] == "approved"
    paid = Counter(LedgerEntry.objects.values_list("activity", flat=True))
    assert paid == {"validation": 2, "other_review": 1, "authoring": 1}


def test_nobody_adjudicates_their_own_verdict(world):
    disagreement(world)
    world.person("both", ["analyst"])
    assert world.claim(world.both, "adjudication") is None
    world.analyst.memberships.update(status="suspended")
    assert gaps(world) == [("IN-hi", "adjudication", 1)]


def test_an_appeal_goes_to_an_analyst_whose_decision_is_final(world):
    world.submitted()
    item = world.review("reject")
    with pytest.raises(PermissionDenied):
        appeal_item(world.admin, item, "Not member.")
    with pytest.raises(ValidationError):
        appeal_item(world.annotator, item, " ")
    for _ in range(2):
        assert appeal_item(world.annotator, item, "The source says so.").state == State.IN_REVIEW
    assert world.claim(world.both) is None
    for escape in (recall_item, withdraw_item):
        with pytest.raises(Conflict):
            escape(world.annotator, item)
    assert world.review("reject", world.analyst, "adjudication").state == State.REJECTED
    with pytest.raises(Conflict):
        appeal_item(world.annotator, item, "Once more.")


def test_simultaneous_verdicts_that_differ_open_one_dispute(live_world):
    world = live_world
    world.configure(quorum=2)
    world.submitted()
    first, second = world.answered(), world.answered(world.both)
    results = together(
        lambda: record_verdict(first.user, first, "approve"),
        lambda: record_verdict(second.user, second, "reject", note="No."),
    )
    assert [verdict.decision for verdict in results] == ["approve", "reject"]
    assert Dispute.objects.get().item.state == State.IN_REVIEW
