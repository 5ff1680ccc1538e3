"""A reviewer's correction of the difficulty sets the author's pay: 20 for easy, and 50 for hard."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation.items.drafts import save_draft
from annotation.items.fixes import accept_fix
from annotation.items.sending import recall_item, reopen_item, submit_item
from annotation.models import Item
from review.models import LedgerEntry
from review.quality.appeals import appeal_item

FIX = {"question_en": "What is tied to a Kathak dancer's ankles?"}


def pay():
    return LedgerEntry.objects.get(activity="authoring").amount


def returned_as_hard(world):
    world.submitted()
    return world.review("revise", fix=FIX, difficulty="hard")


@pytest.mark.parametrize(("ruling", "amount"), [("", 50), ("hard", 50), ("easy", 20)])
def test_a_correction_survives_a_disagreement_unless_the_analyst_undoes_it(world, ruling, amount):
    world.configure(quorum=2)
    world.submitted()
    world.review(difficulty="hard")
    world.review("reject", world.both)
    client, url = (
        world.browser(world.analyst),
        f"/claims/{world.answered(world.analyst, stage='adjudication').pk}/",
    )
    page = client.get(url)
    assert page.context["verdict"]["difficulty"].value() == "hard"
    assert "The author chose “Easy”" in page.text
    client.post(url, {"decision": "approve", "difficulty": ruling})
    assert pay() == amount


def test_a_correction_survives_an_appeal(world):
    world.submitted()
    appeal_item(world.annotator, world.review("reject", note="No.", difficulty="hard"), "It holds.")
    world.review("approve", world.analyst, "adjudication")
    assert pay() == 50


@pytest.mark.parametrize("ending", ["recall", "objection"])
def test_a_correction_survives_a_round_that_ends_early_and_is_unseen_until_then(world, ending):
    world.configure(quorum=2)
    world.submitted()
    item = world.review(difficulty="hard")
    assert item.difficulty == "easy"
    if ending == "recall":
        submit_item(world.annotator, recall_item(world.annotator, item))
    else:
        reopen_item(world.admin, item, "Look again.", "in_review")
    world.configure(quorum=1)
    assert (world.review(reviewer=world.both).difficulty, pay()) == ("hard", 50)


def test_a_correction_survives_a_fix(world):
    accept_fix(world.annotator, returned_as_hard(world))
    assert (world.review().difficulty, pay()) == ("hard", 50)


def test_a_correction_survives_a_change_of_another_tag(world):
    submit_item(world.annotator, save_draft(world.annotator, returned_as_hard(world), {"dance": "Odissi"}))
    assert (world.review().difficulty, pay()) == ("hard", 50)


def test_an_upgrade_restores_the_corrections_of_unpaid_items(world):
    returned, paid = returned_as_hard(world), returned_as_hard(world)
    accept_fix(world.annotator, paid)
    Item.objects.update(confirmed_difficulty="")
    world.review()
    migration = import_module("review.migrations.0007_corrections_and_unplanted_gold")
    migration.restore_corrected_difficulties(apps, None)
    assert [Item.objects.get(pk=item.pk).difficulty for item in (returned, paid)] == ["hard", "easy"]
