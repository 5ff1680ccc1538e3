"""A fault in the question or its key, found in any language, goes to the original's author."""

import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from annotation.families.holding import report_fault
from annotation.items import history
from annotation.models import Item, Notice
from tests.translating import member, translation


def states(*items):
    return [Item.objects.get(pk=item.pk).state for item in items]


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
