"""A fault in the question or its key, found in any language, goes to the original's author."""

import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from annotation.families.holding import report_fault
from annotation.items import history
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.models import Item, Notice
from exports.releases.selection import preview
from review.quality.appeals import appeal_item
from review.quality.samples import Design, draw_sample
from review.quality.sensitivity import flag_item
from review.reviewing.verdicts import record_verdict
from tests.translating import member, translation


def states(*items):
    return [Item.objects.get(pk=item.pk).state for item in items]


def held_back(world):
    return preview(world.admin, world.project, {}).held


@pytest.fixture
def family(world):
    """An approved original, an approved French, an Arabic in review, and the Arabic's validator."""
    original = world.approved()
    french = translation(world, original, world.add_locale("FR", "fr"))
    return original, french, translation(world, original, world.egypt, "in_review"), world.foreigner


@pytest.mark.parametrize(
    ("defects", "of_original", "of_translation"),
    [
        (["bad-translation"], "approved", "changes_requested"),
        (["bad-translation", "unclear-options"], "approved", "changes_requested"),
        (["unclear-options"], "changes_requested", "in_review"),
        (["bad-translation", "wrong-key"], "changes_requested", "changes_requested"),
    ],
)
def test_a_defect_goes_to_whoever_can_mend_it(world, family, defects, of_original, of_translation):
    original, french, arabic, validator = family
    world.review("revise", validator, defects=defects)
    assert states(original, french, arabic) == [of_original, "approved", of_translation]
    assert held_back(world) == ({} if of_original == "approved" else {french.public_id: "original_held"})


def test_a_wrong_key_holds_every_language_until_the_original_is_approved_again(world, family):
    original, french, arabic, validator = family
    world.review("reject", validator, defects=["wrong-key"], note="It is the first.")
    assert not Notice.objects.filter(user=arabic.author, item=arabic).exists()
    assert world.claim(validator) is None
    queues = world.api(validator).get(f"/api/projects/{world.slug}/queues/").json()["queues"]
    assert "its original" in queues[0]["why_empty"]
    submit_item(world.annotator, save_draft(world.annotator, original, {"answer_index": 0}))
    assert world.claim(validator) is None and held_back(world) == {french.public_id: "original_held"}
    claim = world.answered()
    page = world.browser(world.validator).get(f"/claims/{claim.pk}/").text
    assert "Found in a translation" in page and "It is the first." in page
    world.review()
    again = world.review(reviewer=validator)
    assert (again, again.state, again.revision.answer_index) == (arabic, "approved", 0)
    assert held_back(world) == {}


def test_the_author_appeals_to_an_analyst_who_did_not_find_the_fault(world, family):
    original, _french, arabic, _validator = family
    finder = world.person("finder", ["validator"], world.egypt)
    world.person("finder", ["analyst"])
    world.review("revise", finder, defects=["wrong-key"])
    appeal_item(world.annotator, original, "The source says so.")
    assert world.claim(finder, "adjudication") is None and world.claim(finder) is None
    world.review(reviewer=world.analyst, stage="adjudication")
    assert world.review(reviewer=finder) == arabic


def test_an_adjudicator_of_a_translation_can_blame_the_original_whose_author_may_still_appeal(world, family):
    original, _french, arabic, validator = family
    world.review("reject", validator, defects=["bad-translation"])
    appeal_item(arabic.author, arabic, "It says what the Hindi says.")
    arabic = world.review("revise", world.analyst, "adjudication", defects=["no-right-option"])
    assert (arabic.disputed, states(original, arabic)) == (False, ["changes_requested", "in_review"])
    assert appeal_item(world.annotator, original, "B is right.").awaits_adjudication


def test_a_spot_check_of_one_language_holds_the_family(world, family):
    original, french, _arabic, _validator = family
    draw_sample(world.admin, world.project, Design(size=1, limits={"locale": "FR-fr"}))
    world.review("revise", world.analyst, "spot_check", defects=["wrong-key"])
    assert states(original, french) == ["changes_requested", "approved"]


def test_a_flag_on_one_language_keeps_all_out_of_releases_until_it_is_cleared(world, family):
    original, french, arabic, _validator = family
    flag_item(arabic.author, arabic, "It names a sacred thing.")
    assert held_back(world) == dict.fromkeys([original.public_id, french.public_id], "sensitivity")
    record_verdict(world.analyst, world.claim(world.analyst, "sensitivity"), "approve")
    assert held_back(world) == {}


def test_a_stale_translation_is_neither_validated_nor_released(world, family):
    original, french, _arabic, validator = family
    report_fault(french.author, french, ["unclear-question"], "Which dancers?")
    reworded = {"question": "नर्तक घुटनों के नीचे क्या पहनते हैं?", "question_en": "What is worn below the knees?"}
    submit_item(world.annotator, save_draft(world.annotator, original, reworded))
    world.review()
    assert world.claim(validator) is None and held_back(world) == {french.public_id: "stale"}


def test_a_translator_reports_a_fault_to_the_originals_author(world):
    original = world.approved()
    arabic = translation(world, original, world.egypt, "changes_requested")
    for defects, note in [([], "Why"), (["bad-translation"], "Why"), (["wrong-key"], " ")]:
        with pytest.raises(ValidationError):
            report_fault(arabic.author, arabic, defects, note)
    with pytest.raises(Http404):
        report_fault(member(world, world.egypt, "validator"), arabic, ["wrong-key"], "Why")
    assert states(original) == ["approved"]
    for _double_click in range(2):
        report_fault(arabic.author, arabic, ["wrong-key"], "It is the first.")
    assert states(original) == ["changes_requested"]
    (told,) = history.feedback(original)
    assert (told.actor, told.defects, told.note) == (arabic.author, ["wrong-key"], "It is the first.")
    assert Notice.objects.filter(user=original.author, item=original, kind="returned").count() == 1
