"""A translation that waits bears the name of whoever asked for it."""

import pytest

from annotation import access
from annotation.core.errors import Conflict
from annotation.families.creating import create_translations
from annotation.items.sending import recall_item, withdraw_item
from annotation.items.translation import give_back_translation, take_translation
from annotation.models import Item, Reveal, State
from annotation.people.offboarding import anonymise
from tests.translating import member, translation


def test_asking_for_a_translation_is_not_knowing_its_key(world):
    # As if they had been an admin when they asked.
    asker = member(world, world.egypt, "validator")
    (pk,) = create_translations(asker, [(world.approved(), world.egypt)])
    assert not access.items(access.get_member(asker, world.project.pk)).exists()
    access.note_reveals(asker, Item.objects.filter(pk=pk))
    assert Reveal.objects.filter(user=asker, item=pk).exists()


def test_a_request_that_is_withdrawn_and_taken_back_waits_for_a_translator_again(world):
    item = translation(world, world.approved(), world.egypt, State.IN_TRANSLATION)
    recall_item(world.admin, withdraw_item(world.admin, item))
    assert take_translation(world.foreigner, world.project.pk) == item


def test_a_translation_that_went_back_to_the_queue_is_still_a_debt(world):
    item = translation(world, world.approved(), world.egypt, State.CHANGES_REQUESTED)
    give_back_translation(item.author, item)
    with pytest.raises(Conflict, match="1 item in review"):
        anonymise(world.admin, world.project, item.author, item.author.username)
