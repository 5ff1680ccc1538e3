"""What anyone finds wrong with an item reaches whoever may approve it."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from annotation.core.errors import Conflict, Unchanged
from annotation.items.drafts import create_item, save_draft
from annotation.items.sending import recall_item, reopen_item, submit_item, withdraw_item
from annotation.items.translation import send_for_translation
from annotation.models import Item, Notice, Source, State
from annotation.sources.corrections import correct_source
from annotation.sources.missing_pictures import supply_picture
from review.models import Flag, Gold, LedgerEntry
from review.quality import gold_queue
from review.quality.appeals import appeal_item
from review.quality.gold import make_gold
from review.quality.samples import Design, draw_sample
from review.quality.sensitivity import flag_item
from review.reviewing.verdicts import record_verdict
from tests.review.test_cross_validation import disagreement
from tests.world import picture, question

upgrade = import_module("review.migrations.0006_standing_disputes")


def objections(world, reviewer=None, stage="validation"):
    """As the API shows them: not before the blind answer."""
    client = world.api(reviewer or world.validator)
    claim = client.post("/api/projects/dance/claims/", {"stage": stage}).json()
    assert claim["briefing"] is None
    key = claim["options_en"].index("Ghungroo")
    return client.post(f"/api/claims/{claim['id']}/answer/", {"choice": key}).json()["briefing"]["objections"]


def notes(world, *args):
    return [objection["note"] for objection in objections(world, *args)]


def reworded(world, item, text="Which bells are worn?"):
    return submit_item(world.annotator, save_draft(world.annotator, item, {"question_en": text}))


def spot_check_finds_a_wrong_key(world):
    return world.review("revise", world.analyst, "spot_check", defects=["wrong-key"], note="CHECKED")


def test_an_author_cannot_take_back_a_disputed_item(world):
    item = disagreement(world)
    for escape in (recall_item, withdraw_item):
        with pytest.raises(Conflict, match="analyst"):
            escape(world.annotator, item)
    assert b"Take back to edit" not in world.browser(world.annotator).get(f"/items/{item}/").content
    with pytest.raises(Conflict):
        make_gold(world.analyst, item)


def test_a_dispute_stands_after_an_admin_takes_the_item_back(world):
    reworded(world, recall_item(world.admin, disagreement(world)))
    assert world.claim() is None
    assert notes(world, world.analyst, "adjudication") == ["SECOND-OPINION"]
    item = world.review("revise", world.analyst, "adjudication")
    reworded(world, item, "Which bells?")
    assert world.claim()


def test_an_appeal_stands_after_a_detour_through_translation(world):
    world.configure(needs_english=False)
    hindi = question(question_en="", options_en=[])
    submit_item(world.annotator, create_item(world.annotator, world.india, hindi))
    item = appeal_item(world.annotator, world.review("reject"), "It is sound.")
    submit_item(world.annotator, recall_item(world.annotator, send_for_translation(world.annotator, item)))
    assert (world.claim(world.both), world.claim(world.analyst, "adjudication").subject) == (None, "3")


def test_a_verdict_that_arrives_after_the_dispute_opened_is_refused(world):
    world.configure(quorum=3)
    world.submitted()
    third = world.answered(world.person("third", ["validator"], world.india))
    world.review()
    second = world.answered(world.both)
    world.configure(quorum=2)
    record_verdict(world.both, second, "reject", note="No.")
    with pytest.raises(Conflict):
        record_verdict(third.user, third, "revise", note="The adjudicator may never read this.")


def test_an_unchanged_resend_needs_an_appeal_whose_success_the_author_hears_of(world):
    world.submitted()
    item, author = world.review("revise"), world.api(world.annotator)
    refusal = author.post(f"/api/items/{item}/submit/")
    assert (refusal.status_code, "appeal" in refusal.json()["detail"]) == (409, True)
    assert b"Appeal to an analyst" in world.browser(world.annotator).get(f"/items/{item}/").content
    assert author.post(f"/api/items/{item}/appeal/", {"reason": "It is clear."}).status_code == 200
    assert world.claim(world.both) is None
    assert world.review("approve", world.analyst, "adjudication").state == State.APPROVED
    assert LedgerEntry.objects.filter(activity="validation").count() == 1
    told = Notice.objects.filter(user=world.annotator, item=item).order_by("pk")
    assert [notice.kind for notice in told] == ["returned", "appeal_upheld"]


@pytest.mark.parametrize("detour", ["withdraw", "undo an edit"])
def test_no_detour_gets_a_returned_text_validated_again(world, detour):
    was = world.submitted().draft.text["question_en"]
    item = world.review("revise")
    item = withdraw_item(world.annotator, item) if detour == "withdraw" else reworded(world, item)
    item = save_draft(world.annotator, recall_item(world.annotator, item), {"question_en": was})
    with pytest.raises(Unchanged):
        submit_item(world.annotator, item)
    item = appeal_item(world.annotator, item, "It is clear.")
    assert item.revision.renditions.get(language="en").question == was


@pytest.mark.parametrize(
    ("returned", "resent", "changed"),
    [
        ("Which bells?", "Which  bells? ", False),
        ("Which  bells?", "Which bells?", True),
        ("Bells,or drums?", "Bells, or drums?", True),
    ],
)
def test_a_stray_space_is_no_change_but_mended_spacing_is(world, returned, resent, changed):
    world.submitted(question_en=returned)
    item = save_draft(world.annotator, world.review("revise"), {"question_en": resent})
    assert world.api(world.annotator).post(f"/api/items/{item}/submit/").status_code == (
        200 if changed else 409
    )


def test_what_an_adjudicator_returns_must_be_changed(world):
    disagreement(world)
    item = world.review("revise", world.analyst, "adjudication")
    with pytest.raises(Unchanged, match="final"):
        submit_item(world.annotator, item)
    with pytest.raises(Conflict, match="final"):
        appeal_item(world.annotator, item, "Once more.")
    assert reworded(world, item).state == State.IN_REVIEW


@pytest.mark.parametrize("adjudicated", [False, True])
def test_the_editor_leads_an_unchanged_resend_to_the_appeal_or_says_that_there_is_none(world, adjudicated):
    item = disagreement(world) if adjudicated else world.submitted()
    world.review("revise", *([world.analyst, "adjudication"] if adjudicated else []))
    browser, editor = world.browser(world.annotator), f"/p/dance/write/{item}/"
    typed = browser.get(editor).context["values"]
    reply = browser.post(editor, {**typed, "action": "send"}, follow=True)
    assert (b"decision is final. Change it" if adjudicated else b"Your reason") in reply.content
    assert Item.objects.get().state == State.CHANGES_REQUESTED


@pytest.mark.parametrize(
    "mend",
    [
        lambda author, source: supply_picture(author, source, picture()),
        lambda author, source: correct_source(author, source, credit="The academy"),
        lambda author, source: correct_source(author, source, passage="Kathak dancers wear ghungroo."),
    ],
    ids=["picture", "credit", "passage"],
)
def test_mending_the_source_is_a_change(world, mend):
    item = world.submitted(source=world.source())
    Source.objects.update(missing_image="bells.png")
    world.review("revise", note="Mend the source.")
    mend(world.annotator, Source.objects.get())
    assert submit_item(world.annotator, item).state == State.IN_REVIEW


def test_an_edited_item_is_sent_and_not_appealed(world):
    world.submitted()
    item = save_draft(world.annotator, world.review("revise"), {"question_en": "Which bells?"})
    with pytest.raises(Conflict, match="Send this one"):
        appeal_item(world.annotator, item, "It is clear.")


def test_a_recall_loses_no_verdict_of_the_round_that_it_ends(world):
    world.configure(quorum=2)
    item = world.submitted()
    world.review("reject", note="WRONG")
    assert notes(world, world.both) == []
    submit_item(world.annotator, recall_item(world.annotator, item))
    assert notes(world, world.both) == ["WRONG"]


def test_a_spot_check_of_an_item_that_is_back_in_review_reaches_its_validator(world):
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    reopen_item(world.admin, item, "DOUBTED", "in_review")
    unaware = world.answered(world.both)
    spot_check_finds_a_wrong_key(world)
    with pytest.raises(Conflict):
        record_verdict(world.both, unaware, "approve")
    claim, browser = world.claim(world.both), world.browser(world.both)
    assert b"CHECKED" not in browser.get(f"/claims/{claim.pk}/").content
    shown = [(each["stage"], each["defects"], each["note"]) for each in objections(world, world.both)]
    assert shown == [("", [], "DOUBTED"), ("spot_check", ["wrong-key"], "CHECKED")]
    page = browser.get(f"/claims/{claim.pk}/").content
    assert all(words in page for words in (b"Why it is back", b"DOUBTED", b"CHECKED"))
    reopen_item(world.admin, world.review(reviewer=world.both), "AGAIN", "in_review")
    assert notes(world) == ["AGAIN"]


def test_a_spot_check_of_an_item_that_is_with_its_author_reaches_them_and_the_next_validator(world):
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    reopen_item(world.admin, item, "Reword it.")
    spot_check_finds_a_wrong_key(world)
    assert b"CHECKED" in world.browser(world.annotator).get(f"/p/dance/write/{item}/").content
    reworded(world, item)
    assert [(each["revision"], each["note"]) for each in objections(world)] == [
        (1, "Reword it."),
        (1, "CHECKED"),
    ]


def test_gold_that_fails_a_spot_check_is_retired(world):
    item = world.approved()
    draw_sample(world.admin, world.project, Design(size=1))
    make_gold(world.admin, item)
    spot_check_finds_a_wrong_key(world)
    assert Gold.objects.get().retired


def test_a_second_reason_to_reopen_is_kept_and_a_repeated_one_is_not(world):
    item = world.approved()
    for actor, reason in [(world.admin, "ONE"), (world.analyst, "TWO"), (world.analyst, "TWO")]:
        reopen_item(actor, item, reason, "in_review")
    assert notes(world) == ["ONE", "TWO"]


def test_a_fix_that_the_author_did_not_take_is_shown_to_the_next_validator(world):
    world.submitted()
    reworded(world, world.review("revise", fix={"question_en": "PROPOSED?"}))
    claim = world.answered(world.both)
    assert b"PROPOSED" in world.browser(world.both).get(f"/claims/{claim.pk}/").content


def gold_copy(world, monkeypatch, *planting):
    """Waits in `both`'s hands, answered."""
    original = make_gold(world.analyst, world.approved(), *planting).item
    world.submitted()
    monkeypatch.setattr(gold_queue, "in_share", lambda *_: True)
    world.configure(gold_percent=10)
    claim = world.answered(world.both)
    assert claim.revision.item.copy_of == original
    return original, claim


@pytest.mark.parametrize(("decision", "retired"), [("approve", False), ("revise", True), ("reject", True)])
def test_a_flag_on_a_gold_copy_reaches_an_analyst(world, monkeypatch, decision, retired):
    original, claim = gold_copy(world, monkeypatch, "wrong-key", {"answer_index": 0})
    for _ in range(2):
        flag_item(world.both, claim.revision.item, "SACRED")
    review = world.claim(world.analyst, "sensitivity")
    page = world.browser(world.analyst).get(f"/claims/{review.pk}/").content
    assert (review.revision.item, page.count(b"SACRED"), b"planted defect" in page) == (original, 1, True)
    assert (b'value="reject"' in page, b'value="revise"' in page) == (True, False)
    record_verdict(world.analyst, review, decision, note="Read.")
    assert (Gold.objects.get().retired, world.claim(world.analyst, "sensitivity")) == (retired, None)


@pytest.mark.parametrize(("planted", "flags"), [("insensitive", 0), ("unclear-options", 1)])
def test_finding_planted_disrespect_flags_nothing(world, monkeypatch, planted, flags):
    original, claim = gold_copy(world, monkeypatch, planted, {"question_en": "What do those people wear?"})
    record_verdict(world.both, claim, "reject", defects=["insensitive"])
    assert original.flags.count() == Flag.objects.count() == flags


def test_a_flag_on_a_pilot_item_reaches_an_analyst(world):
    item = flag_item(world.admin, world.submitted(world.trainee()), "Look.")
    assert world.claim(world.analyst, "sensitivity").revision.item == item


def test_a_flag_is_read_only_by_its_giver_and_by_analysts_who_did_not_write_the_item(world):
    item = flag_item(world.validator, world.approved(world.both), "SACRED")

    def reads(user):
        history = world.api(user).get(f"/api/items/{item}/history/").json()
        page = world.browser(user).get(f"/items/{item}/").content
        return "SACRED" in json.dumps(history) or b"SACRED" in page or b"flagged it" in page

    assert [reads(user) for user in (world.both, world.validator, world.analyst)] == [False, True, True]
    assert not reads(world.person("both", ["analyst"]))


def test_an_upgrade_keeps_open_the_disputes_that_nobody_decided(world):
    appealed = []
    for _ in range(3):
        world.submitted()
        appealed.append(appeal_item(world.annotator, world.review("reject"), "It is sound."))
    world.review("reject", world.analyst, "adjudication")
    recall_item(world.admin, appealed[1])
    world.submitted()
    Item.objects.update(disputed=False)
    upgrade.mark_disputed_items(apps, None)
    assert set(Item.objects.filter(disputed=True)) == set(appealed[1:])


def test_an_upgrade_moves_a_flag_from_a_gold_copy_to_its_original(world, monkeypatch):
    original, claim = gold_copy(world, monkeypatch)
    real = Item.objects.get(phase="main")
    for item in (claim.revision.item, real):
        Flag.objects.create(item=item, raised_by=world.both)
    # A migration's models are not insert-only.
    monkeypatch.delattr("annotation.models.base.InsertOnlyQuerySet.update")
    upgrade.move_flags_from_gold_copies(apps, None)
    assert [flag.item for flag in Flag.objects.order_by("pk")] == [original, real]
