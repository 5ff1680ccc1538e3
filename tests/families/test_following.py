"""What a change to an original does to its translations."""

import pytest

from annotation.core.errors import Conflict
from annotation.core.records import Record, Wording
from annotation.families.following import catch_up
from annotation.families.ordering import option_order
from annotation.families.queries import IN_STEP
from annotation.items.amending import amend_item
from annotation.items.drafts import save_draft
from annotation.items.records import confirmed, draft_record, revision_record
from annotation.items.sending import recall_item, reopen_item, submit_item, withdraw_item
from annotation.models import Item, State
from annotation.sources.corrections import correct_source
from exports.verifying import items as verifying
from tests.translating import WORDS, translation
from tests.world import picture, question

ARABIC = WORDS["ar"][1]
ROTATED = {name: [*question()[name][1:], question()[name][0]] for name in ("options", "options_en")}


def fresh(item):
    return Item.objects.get(pk=item.pk)


def rewrite(world, original, **changes):
    reopen_item(world.admin, original, "It needs a change.")
    save_draft(world.annotator, original, changes)
    submit_item(world.annotator, original)
    assert world.review() == original


@pytest.mark.parametrize(
    "state", [State.APPROVED, State.IN_REVIEW, State.CHANGES_REQUESTED, State.REJECTED, State.IN_TRANSLATION]
)
def test_a_new_key_order_tag_and_picture_carry_over(world, state):
    original = world.approved()
    item = translation(world, original, world.egypt, state)
    source = world.source(image=picture(), licence="CC0-1.0", credit="A test")
    rewrite(world, original, **ROTATED, answer_index=2, question_type="history", source=source)
    now = fresh(item)
    record = draft_record(now)
    assert (now.state, now.is_stale, now.has_image) == (state, False, True)
    assert (record.answer, record.tags["question_type"], record.image) == ("C", "history", source.image_path)
    assert record.native.options == ([] if state == State.IN_TRANSLATION else [*ARABIC[1:], ARABIC[0]])
    if state in (State.APPROVED, State.IN_REVIEW, State.REJECTED):
        assert revision_record(now, now.revision) == record
        assert now.revision.reviewed_id == item.revision_id
    assert now.round == item.round + (state == State.IN_REVIEW)
    assert [*verifying.amendments(), *verifying.revisions(), *verifying.keys()] == []


@pytest.mark.parametrize(
    "changes",
    [
        {"question": "कथक नर्तक टखनों पर क्या बाँधते हैं?"},
        {"options_en": ROTATED["options_en"]},
        {"explanation_en": "They ring at every step."},
        {"options_en": ["Manjira", "Bells", "Khartal", "Damaru"], "answer_index": 0},
    ],
)
def test_other_words_leave_a_translation_stale_and_as_it_was(world, changes):
    original = world.approved()
    item = translation(world, original, world.egypt)
    waiting = translation(world, original, world.add_locale("IN", "ta"), State.IN_TRANSLATION)
    rewrite(world, original, **changes)
    assert fresh(item).is_stale and draft_record(fresh(item)) == draft_record(item)
    assert not fresh(waiting).is_stale
    assert fresh(waiting).draft.answer_index == changes.get("answer_index", 1)


def test_an_amendment_of_tags_carries_over_and_a_typo_does_not_until_it_is_undone(world):
    original = world.approved()
    item, asked = translation(world, original, world.egypt), original.draft.text["question_en"]
    amend_item(world.admin, original, {"difficulty": "hard"}, "Harder than it looks.")
    assert not fresh(item).is_stale and fresh(item).revision.tags["difficulty"] == "hard"
    amend_item(world.admin, original, {"question_en": asked.replace("Kathak", "Kathakk")}, "A typo.")
    assert fresh(item).is_stale
    amend_item(world.admin, original, {"question_en": asked}, "It was none.")
    assert not fresh(item).is_stale and fresh(item).revision.number == 2


def test_catching_up_keeps_each_option_with_the_one_that_it_translates(world):
    original = world.approved()
    item = translation(world, original, world.egypt)
    english = ["Ghungroos", *ROTATED["options_en"][1:]]
    rewrite(world, original, options=ROTATED["options"], options_en=english, answer_index=0)
    catch_up(fresh(item))
    record = draft_record(fresh(item))
    assert (record.native.options, record.answer) == ([*ARABIC[1:], ARABIC[0]], "A")
    assert not fresh(item).is_stale


@pytest.mark.parametrize(
    ("new", "order"),
    [
        ("oak elm ash", [0, 1, 2]),
        ("ash oaks elm", [2, 0, 1]),
        ("yew pine ash", [0, 1, 2]),
        ("ash oak elm fir", [2, 0, 1, None]),
    ],
)
def test_an_option_is_known_by_its_words_and_then_by_its_place(new, order):
    old, new = (Record(english=Wording("Which?", each.split())) for each in ("oak elm ash", new))
    assert option_order(old, new) == order


def test_a_validators_difficulty_is_the_whole_familys(world):
    original = world.submitted()
    item = translation(world, original, world.egypt)
    world.review(difficulty="hard")
    assert confirmed(fresh(item), draft_record(item)).tags["difficulty"] == "hard"


def test_a_translation_takes_a_corrected_source_only_when_its_original_does(world):
    source = world.source()
    original = world.approved(source=source)
    item = translation(world, original, world.egypt, State.IN_TRANSLATION)
    corrected = correct_source(world.annotator, source, passage="Kathak dancers wear ghungroo.")
    assert fresh(item).source == source
    rewrite(world, original)
    assert fresh(item).source == corrected


def test_withdrawing_an_original_holds_its_translations_until_it_is_back(world):
    original = world.approved()
    item = translation(world, original, world.egypt)
    withdraw_item(world.admin, original)
    assert not Item.objects.filter(IN_STEP, pk=item.pk).exists()
    submit_item(world.annotator, recall_item(world.admin, original))
    world.review(reviewer=world.both)
    assert Item.objects.filter(IN_STEP, pk=item.pk, state=State.APPROVED).exists()


def test_a_withdrawn_translation_can_be_replaced_and_then_stays_withdrawn(world):
    original = world.approved()
    first = withdraw_item(world.admin, translation(world, original, world.egypt))
    translation(world, original, world.egypt)
    with pytest.raises(Conflict, match="taken the place"):
        recall_item(world.admin, first)
