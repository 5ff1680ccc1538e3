"""Changing everything that matches a filter, merging terms, and the filters that find what to change."""

import pytest

from annotation import access
from annotation.core.kinds import MULTIPLE_CHOICE
from annotation.items import amending, bulk_changes, bulk_job
from annotation.items.records import draft_record
from annotation.items.replacing import Replacer
from annotation.jobs.retrying import retry_job
from annotation.jobs.running import finish_job
from annotation.models import Item, Job, State, Term
from review.quality.appeals import appeal_item
from review.quality.gold import make_gold
from tests.exports.making import imported

pytestmark = pytest.mark.django_db
RETAG = {"action": "set_tag", "tag": "dance", "term": "Odissi"}


def post(world, change, user=None, step="", **chosen):
    body = {"filter": chosen, "reason": "Tidying", **change}
    url = f"/api/projects/{world.slug}/items/changes/{step}"
    return world.api(user or world.admin).post(url, body, format="json")


def changed(world, change, user=None, **chosen):
    reply = post(world, change, user, **chosen)
    assert reply.status_code == 202, reply.data
    return finish_job(Job.objects.get(pk=reply.data["id"])).result


def listed(world, user, query):
    return {
        row["id"] for row in world.api(user).get(f"/api/projects/{world.slug}/items/?{query}").data["results"]
    }


def test_a_tag_is_set_on_every_match_and_not_only_on_a_page(world):
    imported(world, 40)
    draft = world.draft()
    assert post(world, RETAG, state="approved").data["state"] == "queued"
    assert changed(world, RETAG, state="approved")["counts"] == {"amended": 40}
    assert Job.objects.filter(kind="bulk_change").get().total == 40
    assert len(listed(world, world.admin, "dance=Odissi&state=approved&q=odissi")) == 40
    assert listed(world, world.admin, "dance=Kathak") == {draft.public_id}
    assert changed(world, RETAG, world.analyst)["counts"] == {}
    assert changed(world, RETAG | {"term": None})["counts"] == {"amended": 40, "edited": 1}
    assert not any("dance" in item.tags for item in Item.objects.all())


@pytest.mark.parametrize(
    ("change", "chosen"),
    [
        (RETAG, {"sate": "approved"}),
        (RETAG, {"q": " "}),
        (RETAG | {"tag": "difficulty"}, {}),
        ({"action": "set_tag", "tag": "dance"}, {}),
        ({"action": "replace", "find": "", "replacement": "a"}, {}),
        ({"action": "withdraw", "reason": " "}, {}),
    ],
)
def test_an_unclear_request_changes_nothing(world, change, chosen):
    world.draft()
    assert post(world, change, **chosen).status_code == 400
    assert not Job.objects.exists()


def test_a_replacement_is_previewed_and_mends_only_typos_unless_told(world):
    item, _other = world.approved(), world.approved(question_en="Which bells are worn in Kathak?")
    small = {"action": "replace", "find": "ankles", "replacement": "ankels"}
    (row,) = post(world, small, step="preview/").data["results"]
    assert (row["id"], row["effect"], list(row["after"])) == (item.public_id, "amended", ["question_en"])
    assert item.revisions.count() == 1
    assert changed(world, small)["counts"] == {"amended": 1}
    large = {"action": "replace", "find": "ankels", "replacement": "wrists"}
    assert "more than a typo" in changed(world, large)["refused"][item.public_id]
    assert changed(world, large | {"review": True})["counts"] == {"reviewed_again": 1}
    item = Item.objects.get(pk=item.pk)
    assert (item.state, "wrists" in draft_record(item).english.question) == (State.IN_REVIEW, True)


def test_a_replacement_is_literal_and_leaves_what_is_right_already():
    def replaced(text, find, replacement, whole_words=False):
        replacer = Replacer(MULTIPLE_CHOICE, find, replacement, whole_words=whole_words)
        return replacer.changes({"options": [text]}).get("options", [text])[0]

    assert replaced("Odiss, Odissi", "Odiss", "Odissi") == "Odissi, Odissi"
    assert replaced("a.b axb", "a.b", r"\1") == r"\1 axb"
    assert replaced("कथक कथकली", "कथक", "कत्थक", whole_words=True) == "कत्थक कथकली"


def test_a_job_that_failed_half_way_changes_nothing_twice(world, monkeypatch):
    items = [world.draft(explanation_en="Ring.....") for _ in range(3)]
    correct, calls = amending.correct_locked, iter([True, False, True, True])
    monkeypatch.setattr(bulk_job, "SLOW_CHUNK", 1)
    monkeypatch.setattr(
        amending, "correct_locked", lambda *given, **more: next(calls) and correct(*given, **more)
    )
    job = Job.objects.get(pk=post(world, {"action": "replace", "find": "..", "replacement": "."}).data["id"])
    assert (job.state, job.done) == ("failed", 1)
    assert finish_job(retry_job(world.admin, job)).result["counts"] == {"edited": 3}
    assert {draft_record(Item.objects.get(pk=item.pk)).english.explanation for item in items} == {"Ring..."}


def test_reopening_and_withdrawing_leave_gold_alone(world):
    gold, item = make_gold(world.analyst, world.approved()).item, world.approved()
    assert changed(world, {"action": "reopen", "state": "changes_requested"}, world.analyst)["counts"] == {
        "reopened": 1
    }
    assert world.annotator.pk in world.project.notices.filter(item=item).values_list("user", flat=True)
    assert changed(world, {"action": "withdraw"})["counts"] == {"withdrawn": 1}
    assert listed(world, world.admin, "state=approved") == {gold.public_id}


def test_what_came_after_the_preview_is_not_changed(world):
    seen, admin = world.draft(), access.get_member(world.admin, world.project.pk)
    as_of = Item.objects.get().state_since
    world.draft()
    change = bulk_changes.BulkChange("withdraw")
    assert bulk_changes.touched(admin, access.items(admin), change, as_of) == [seen.pk]


@pytest.mark.parametrize("decision", ["revise", "reject"])
def test_retagging_a_returned_item_leaves_its_author_their_appeal(world, decision):
    world.submitted()
    item = world.review(decision)
    changed(world, RETAG)
    assert appeal_item(world.annotator, item, "It is right.").revision.tags["dance"] == "Odissi"


def merge(world, code, into):
    term, into = (Term.objects.get(code=each).pk for each in (code, into))
    return world.api(world.admin).post(
        f"/api/projects/{world.slug}/terms/{term}/merge/", {"into": into}, format="json"
    )


def test_a_merged_term_stands_for_the_other_from_then_on(world):
    world.approved(dance="Kathk"), world.draft(dance="Katak"), world.draft()
    assert merge(world, "Kathk", "Katak").data["result"]["counts"] == {"amended": 1}
    assert merge(world, "Katak", "Kathak").data["result"]["counts"] == {"amended": 1, "edited": 1}
    world.draft(dance="kathk")
    assert {item.tags["dance"] for item in Item.objects.all()} == {"Kathak"}
    assert [merge(world, "Kathak", into).status_code for into in ("Kathk", "Kathak", "easy")] == [400] * 3


def test_a_merge_cannot_end_a_term_s_sensitivity_review(world):
    world.draft(dance="Rite"), world.draft()
    Term.objects.filter(code="Rite").update(sensitive=True)
    assert merge(world, "Rite", "Kathak").status_code == 400


def test_the_defect_filter_keeps_an_open_round_secret(world):
    world.submitted()
    returned = world.review("revise", defects=["wrong-key"])
    world.configure(quorum=2)
    world.submitted()
    open_round = world.review("revise", defects=["wrong-key"])
    assert listed(world, world.analyst, "defect=wrong-key") == {returned.public_id, open_round.public_id}
    assert listed(world, world.annotator, "defect=wrong-key") == {returned.public_id}
    assert listed(world, world.analyst, "defect=duplicate") == set()


def test_the_list_offers_each_person_the_imports_that_they_may_see(world):
    (item,) = imported(world, 1)
    offered = {
        user: f'<option value="{item.batch_id}"' in world.browser(user).get(f"/p/{world.slug}/items/").text
        for user in (world.analyst, world.foreigner)
    }
    assert offered == {world.analyst: True, world.foreigner: False}


def test_an_import_numbered_zero_does_not_match_everything(world):
    world.approved()
    body = {"filter": {"batch": 0}, "action": "withdraw", "reason": "Wrong file"}
    reply = world.api(world.admin).post(f"/api/projects/{world.slug}/items/changes/", body, format="json")
    assert (reply.status_code, list(reply.json())) == (400, ["batch"])
