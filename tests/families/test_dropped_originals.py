import pytest

from annotation.items.sending import withdraw_item
from review.models import LedgerEntry
from review.quality.appeals import appeal_item
from tests.translating import member, translation


@pytest.mark.parametrize("ending", ["rejected", "withdrawn"])
def test_a_translation_that_waits_for_review_is_paid_once_when_its_original_is_dropped(world, ending):
    original, french = world.submitted(), world.add_locale("FR", "fr")
    sent = translation(world, original, french, "in_review")
    translation(world, original, world.add_locale("IN", "ta"), "changes_requested")
    translation(world, original, world.egypt, "in_translation")
    paid = LedgerEntry.objects.filter(activity="translation").values_list("user", "item")
    assert not paid.all()
    if ending == "withdrawn":
        withdraw_item(world.annotator, original)
    else:
        world.review("reject")
        assert paid.count() == 1
        appeal_item(world.annotator, original, "It is right.")
        world.review(reviewer=world.analyst, stage="adjudication")
        assert world.review(reviewer=member(world, french, "validator")).state == "approved"
    assert list(paid) == [(sent.author_id, sent.pk)]
