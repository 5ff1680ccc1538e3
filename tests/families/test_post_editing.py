"""What becomes of a machine's draft: its origin, its pay, its figures and its erasure."""

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.core.post_editing import count_edits
from annotation.core.records import Wording
from annotation.items.amending import amend_item
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.machine_drafts.importing import import_drafts
from annotation.models import Job, MachineDraft
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS
from review.models import Work
from tests.exports.making import built, finish_jobs, imported, unpacked
from tests.families.drafting import hindi_only, text, uploaded, words
from tests.families.test_translating import Desk

DRAFT = Wording("Who dances?", ["One", "Two"])
NOTICE = "drafted by a machine"


@pytest.mark.parametrize(
    ("edited", "changed", "length"),
    [
        (Wording(" Who  dances?\r\n", ["Two", "One "], "A note of my own."), 0, 17),
        (Wording("Who danced?", ["Twos", "One"]), 2, 18),
        (Wording("Who dances?", ["One", "Two", "Three"]), 5, 22),
        (Wording("", ["One"]), 14, 17),
    ],
)
def test_edits_are_counted_in_characters(edited, changed, length):
    assert count_edits(DRAFT, edited) == (changed, length)


def post_edited(world, **changes):
    """An approved item of the queue into English."""
    item = hindi_only(world)
    uploaded(world, "en", words("en", id=item.public_id) | {"question": "What is tied on?"})
    take_translation(world.both, world.project.pk)
    submit_item(world.both, save_draft(world.both, item, changes))
    return world.review()


def test_the_words_decide_the_origin_whatever_the_client_says(world):
    desk, draft = Desk(world), words("ta", 1)
    uploaded(world, "ta", draft | {"id": desk.item.public_id})
    assert desk.take().json()["origin"] == "machine_translation"
    assert NOTICE in world.browser(desk.first).get(desk.editor).text
    human = {"origin": "human_translation"}
    for changes, origin in (
        (human, "machine_translation"),
        ({"origin": "post_edited"}, "machine_translation"),
        ({"question": "கதக் " + draft["question"], **human}, "post_edited"),
        ({"origin": "machine_translation"}, "post_edited"),
        ({"question": "", "options": []}, None),
        (draft | human, "machine_translation"),
    ):
        assert desk.write(changes).json()["origin"] == origin
    assert desk.do("submit").status_code == 200
    world.rate("post_editing", 7)
    assert desk.review().revision.renditions.get().origin == "machine_translation"
    assert desk.paid() == [(desk.first.pk, "post_editing", 7)]


def test_a_reordered_original_is_no_edit(world):
    desk = Desk(world)
    uploaded(world, "ta", words("ta", 1, id=desk.item.public_id))
    was = text(desk.original)
    desk.change_original(options=was["options"][::-1], options_en=was["options_en"][::-1], answer_index=2)
    assert desk.take().json()["options"] == words("ta")["options"][::-1]
    assert desk.write({"explanation": "சலங்கை ஒலிக்கும்."}).json()["origin"] == "machine_translation"


def test_post_editing_waits_for_its_own_rate(world):
    item = post_edited(world, question_en="What is tied on here?")
    work = Work.objects.get(item=item, user=world.both)
    assert work.activity == "post_editing" and not hasattr(work, "entry")
    assert "Post-editing" not in world.browser(world.admin).get("/p/dance/pay/").text
    world.rate("post_editing", 7)
    assert Work.objects.get(pk=work.pk).entry.amount == 7
    assert "Post-editing" in world.browser(world.admin).get("/p/dance/pay/").text


def test_an_imported_machine_translation_can_be_sent_to_a_translator(world):
    by_machine, by_hand = imported(world, [{"origin_en": "machine_translation"}, {}])
    admin = world.api(world.admin)
    assert admin.post(f"/api/items/{by_hand.public_id}/translate/").status_code == 409
    assert admin.post(f"/api/items/{by_machine.public_id}/translate/").json()["state"] == "in_translation"
    item = take_translation(world.both, world.project.pk)
    assert NOTICE in world.browser(world.both).get(f"/p/dance/write/{item.public_id}/").text
    submit_item(world.both, save_draft(world.both, item, {"question_en": "What do they tie on? (1)"}))
    assert world.review().revision.renditions.get(language="en").origin == "post_edited"
    assert item.machine_drafts.get().text["question"] == words("en", 1)["question"]


def test_the_figures_count_the_released_text_and_a_takedown_erases_the_draft(world, tmp_path):
    _untouched, mended = post_edited(world), post_edited(world)
    edited = post_edited(world, question_en="What is tied on here?")
    amend_item(world.admin, mended, {"question_en": "What is tied on ?"}, "A space")
    assert text(mended)["origin_en"] == "post_edited"
    uploaded(world, "en", words("en", id=hindi_only(world).public_id))
    # Each draft has 16 characters in its question, and 28 in its options.
    counts = {"drafts": 3, "edited": 2, "changed": 6, "characters": 138}
    figures = world.api(world.analyst).get("/api/projects/dance/quality/").json()["post_editing"]
    assert figures == {"en": counts | {"share_edited": 2 / 3, "amount": 6 / 138}}
    assert ">4.3%<" in world.browser(world.analyst).get("/p/dance/quality/").text
    release = built(world)
    sheet = (unpacked(release, tmp_path / "whole") / "DATASHEET.md").read_text()
    assert "| English (en) | 2 of 3 (66.7%) | 6 of 138 (4.3%) |" in sheet
    assert not [fault for _rule, check in CHECKS.values() for fault in check()]

    unread = import_drafts(world.admin, world.project, [SimpleUploadedFile("more.csv", b"id,question")], "en")
    Job.objects.filter(pk=unread.pk).update(state="failed")
    take_down(world.admin, world.project, "question", edited.public_id, "A court's order")
    finish_jobs(world)
    assert not default_storage.exists(unread.params["uploads"][0]["stored"])
    assert MachineDraft.objects.get(item=edited).text == {}
    release.refresh_from_db()
    sheet = (unpacked(release, tmp_path / "after") / "DATASHEET.md").read_text()
    assert "| English (en) | 1 of 2 (50.0%) | 1 of 89 (1.1%) |" in sheet
