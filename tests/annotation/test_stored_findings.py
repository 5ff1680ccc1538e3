"""Findings are stored as data, and put into words when they are shown."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation.checks import Finding, phrase, rendered
from annotation.checks.messages import MESSAGES
from annotation.items.drafts import create_item, save_draft
from annotation.models import Batch, BatchLine, Draft, Item
from tests.world import question

migration = import_module("annotation.migrations.0010_findings_as_data")
NUMBERS = "This has 13 where the English has 12. Make the numbers agree."
WRITTEN = {"question": "इस ताल में 13 मात्राएँ क्यों हैं?", "question_en": "Why has this cycle 12 beats?"}
EXCUSED = {**WRITTEN, "dismissals": {"number-mismatch": "On purpose."}}


def sentence(code, message, field="question", reason=None):
    """As version 0.1.0 stored a warning."""
    return {"code": code, "level": "warning", "message": message, "field": field, "reason": reason}


def excused(world):
    return create_item(world.annotator, world.india, question(**EXCUSED))


def edited(world, **changes):
    return save_draft(world.annotator, Item.objects.get(), changes).draft


def test_a_dismissal_outlasts_new_wording_but_not_a_new_warning(world, monkeypatch):
    assert "agree" not in str(excused(world).draft.findings)
    monkeypatch.setitem(MESSAGES, "number-mismatch", "%(native)s ≠ %(english)s")
    (shown,) = rendered(edited(world, difficulty="hard").findings)
    assert (shown["message"], shown["reason"]) == ("13 ≠ 12", "On purpose.")
    assert edited(world, question_en="Why has this cycle 14 beats?").dismissals == {}


def test_a_warning_that_was_dismissed_as_a_sentence_stays_dismissed(world):
    excused(world)
    Draft.objects.update(findings=[sentence("number-mismatch", NUMBERS, reason="On purpose.")])
    migration.findings_as_data(apps, None)
    assert "agree" not in str(Draft.objects.get().findings)
    assert edited(world, difficulty="hard").dismissals == EXCUSED["dismissals"]


def test_a_frozen_revisions_sentences_are_shown_as_they_are():
    old = [sentence("number-mismatch", "100% as it was.", reason="On purpose.")]
    assert rendered(old) == old


@pytest.mark.parametrize(
    "message",
    [
        NUMBERS,
        "This repeats a.xlsx, Hindi, row 3 with a different right answer. Check which one is right.",
        "This repeats item abc, though the two do not share a passage. The right answer is the same.",
        "This is very like the rejected item abc. Make sure that it asks something new.",
        "English, row 4: The formula in B4 has failed. Type the text in its place.",
        "The answer is D here, but C in English, row 4. Check which one is right.",
        "The glossary translates “100%” as “a | b”. Use that here if it fits.",
        "A sentence that no version wrote.",
    ],
)
def test_an_imports_lines_read_the_same_after_the_upgrade(world, message):
    batch = Batch.objects.create(project=world.project, created_by=world.admin, author=world.admin)
    BatchLine.objects.create(batch=batch, number=1, findings=[sentence("mojibake", message)])
    migration.findings_as_data(apps, None)
    (stored,) = BatchLine.objects.get().findings
    assert Finding.from_stored(stored).message == message
    assert (stored["message_id"] == "verbatim") == message.startswith("A sentence")


def test_every_message_that_the_upgrade_names_can_be_shown():
    for message_id, pattern in migration.PATTERNS.items():
        assert Finding("code", "", message_id, dict.fromkeys(pattern.groupindex, "x")).message


@pytest.mark.parametrize(
    ("field", "part"),
    [("prompt_en", phrase("prompt-label")), ("options.2", phrase("options-label", letter="C"))],
)
def test_a_mark_takes_its_part_from_its_field(field, part):
    stored = migration.as_data(sentence("needs-a-look", "The other language was edited.", field))
    assert stored["params"] == {"part": part}
    assert Finding.from_stored(stored).message.startswith(("Prompt: only", "Option C: only"))
