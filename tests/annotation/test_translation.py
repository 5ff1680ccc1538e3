from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation.core.diffs import diff
from annotation.core.errors import Blocked, Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import recall_item, submit_item
from annotation.items.translation import give_back_translation, send_for_translation, take_translation
from annotation.models import Draft, State
from review.models import LedgerEntry
from tests.world import question, together

HINDI = {name: question(1)[name] for name in ("question", "options")}


def english_only(world):
    return world.submitted(question="", options=[])


def translate(world, translator):
    return submit_item(
        translator, save_draft(translator, take_translation(translator, world.project.pk), HINDI)
    )


def test_a_one_language_item_goes_through_translation_and_each_writer_is_recorded_and_paid(world):
    assert english_only(world).state == State.IN_TRANSLATION
    assert world.claim() is None
    item = translate(world, world.both)
    assert set(item.revision.renditions.values_list("language", "origin", "writer")) == {
        ("en", "original", world.annotator.pk),
        ("hi", "human_translation", world.both.pk),
    }
    world.review()
    assert set(LedgerEntry.objects.values_list("activity", "user", "amount")) == {
        ("authoring", world.annotator.pk, 20),
        ("translation", world.both.pk, 15),
        ("validation", world.validator.pk, 10),
    }


def test_translator_cannot_validate_own_translation(world):
    english_only(world)
    translate(world, world.both)
    assert world.claim(world.both) is None
    assert world.claim(world.validator)


def test_an_unfinished_translation_cannot_be_sent(world):
    english_only(world)
    with pytest.raises(Blocked, match="translation"):
        submit_item(world.both, take_translation(world.both, world.project.pk))


def test_the_author_must_take_an_item_back_before_editing_it(world):
    item = english_only(world)
    take_translation(world.both, world.project.pk)
    with pytest.raises(Conflict, match="translators"):
        save_draft(world.annotator, item, HINDI)
    item = save_draft(world.annotator, recall_item(world.annotator, item), HINDI)
    assert submit_item(world.annotator, item).state == State.IN_REVIEW


def test_a_held_translation_returns_to_the_queue_when_given_back_or_left_idle(world):
    third = world.person("third", ["annotator"], world.india)
    item = english_only(world)
    assert take_translation(world.both, world.project.pk) == item
    assert take_translation(third, world.project.pk) is None
    give_back_translation(world.both, item)
    assert take_translation(third, world.project.pk) == item
    Draft.objects.update(saved_at=timezone.now() - timedelta(days=3))
    assert take_translation(world.both, world.project.pk) == item


def test_simultaneous_translators_get_different_items(live_world):
    world = live_world
    people = [world.person(f"t{number}", ["annotator"], world.india) for number in range(6)]
    items = {english_only(world) for _ in range(6)}
    taken = together(
        *(lambda person=person: take_translation(person, world.project.pk) for person in people * 2)
    )
    assert (set(taken), taken[:6]) == (items, taken[6:])


def test_a_project_in_one_language_needs_no_translation(world):
    world.configure(needs_english=False)
    item = world.submitted(question_en="", options_en=[])
    assert item.state == State.IN_REVIEW
    assert send_for_translation(world.annotator, item).state == State.IN_TRANSLATION


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Bells on the wrists", "Bells on the ankles", [("delete", "wrists"), ("insert", "ankles")]),
        ("踊りは徳島県です", "踊りは広島県です", [("delete", "徳"), ("insert", "広")]),
        ("रंग लाल है", "रंग नीला है", [("delete", "लाल"), ("insert", "नीला")]),
        ("รำวงที่", "รำวงนี้", [("delete", "ที่"), ("insert", "นี้")]),
    ],
)
def test_a_diff_keeps_words_and_graphemes_whole(old, new, changed):
    assert [piece for piece in diff(old, new) if piece[0] != "equal"] == changed


@pytest.mark.parametrize("changes", [{"question_en": "Other?"}, {"answer_index": 0}, {"difficulty": "hard"}])
def test_a_translator_cannot_change_the_original_its_key_or_its_tags(world, changes):
    english_only(world)
    with pytest.raises(PermissionDenied, match="only the translation"):
        save_draft(world.both, take_translation(world.both, world.project.pk), HINDI | changes)


def test_a_reason_is_shown_as_that_of_whoever_gave_it(world):
    excused = {"duplicate-item": "Asked on purpose."}
    world.draft(**question("again"))
    changes = question("again", question="", options=[], dismissals=excused)
    submit_item(world.annotator, world.draft(**changes))
    item = take_translation(world.both, world.project.pk)
    reasons = {**excused, "number-mismatch": "The year is implied."}
    item = save_draft(world.both, item, {**HINDI, "question": "1857 में क्या बाँधते थे?", "dismissals": reasons})
    item = submit_item(world.both, item)
    givers = {f["code"]: f["reason_by"] for f in item.revision.findings if f["reason"]}
    assert givers == {"duplicate-item": "author", "number-mismatch": "translator"}
    page = world.browser(world.annotator).get(f"/items/{item.public_id}/").content.decode()
    assert "The author says: <bdi>Asked on purpose." in page
    assert "The translator says: <bdi>The year is implied." in page


def test_what_a_translator_writes_is_a_translation_even_of_a_translation(world):
    world.submitted(question="", options=[], origin_en="machine_translation")
    assert translate(world, world.both).draft.text["origin"] == "human_translation"
