"""An edit in one language marks the same field in the other."""

import itertools
from importlib import import_module

import pytest
from django.apps import apps

from annotation.core.errors import Unchanged
from annotation.items.autosave import Stamp, autosave
from annotation.items.drafts import save_draft
from annotation.items.sending import recall_item, submit_item
from annotation.items.translation import take_translation
from annotation.models import Draft, Item
from tests.world import PromptWorld, question

ENGLISH, HINDI = question()["options_en"], question()["options"]


def marked(item):
    return [finding["field"] for finding in item.draft.findings if finding["code"] == "needs-a-look"]


class Tab:
    """Types in the editor. Each call is one autosave, and returns the marked fields."""

    names = itertools.count()

    def __init__(self, item, user=None):
        self.item, self.user, self.name, self.count = item, user or item.author, f"tab{next(self.names)}", 0

    def save(self, box="", **changes):
        self.count += 1
        self.item.refresh_from_db()
        stamp = Stamp(self.item.version, self.name, self.count, box)
        self.item = autosave(self.user, self.item, changes, stamp)
        return marked(self.item)

    def type(self, box, text):
        name, _dot, position = box.partition(".")
        if not position:
            return self.save(box, **{box: text})
        options = list(self.item.draft.text[name] or [""] * 4)
        options[int(position)] = text
        return self.save(box, **{name: options})


@pytest.fixture
def tab(world):
    """A tab in which the English has just been written, a few letters at a time, after the Hindi."""
    tab = Tab(world.draft(question_en="", options_en=[]))
    boxes = {
        "question_en": "Which is performed?",
        **{f"options_en.{n}": text for n, text in enumerate(ENGLISH)},
    }
    for box, text in boxes.items():
        assert [tab.type(box, text[:length]) for length in (2, 4, None)] == [[], [], []]
    return tab


def test_a_later_edit_marks_the_other_language_in_the_same_visit_or_the_next(tab):
    assert Tab(tab.item).type("options_en.3", "Drum") == ["options.3"]
    assert tab.type("question_en", "Which is NOT performed?") == ["question", "options.3"]


def test_each_field_is_cleared_by_its_own_edit_and_never_by_a_space(tab):
    tab.type("options.2", "ढोल")
    assert tab.type("question", "कौन सा नहीं?") == ["question_en", "options_en.2"]
    assert tab.type("question_en", "Which is  performed? ") == ["question_en", "options_en.2"]
    assert tab.type("question_en", "Which is n") == ["options_en.2"]
    assert tab.type("question_en", "Which is not?") == ["options_en.2"]
    assert tab.type("options_en.2", "Khartalx") == []
    assert tab.type("options_en.2", "Khartal") == ["options_en.2"]
    assert tab.type("options.2", "खड़ताल") == []


def test_emptying_a_box_and_filling_it_on_another_day_is_an_edit(tab):
    assert tab.type("options_en.0", "") == []
    assert Tab(tab.item).type("options_en.0", "Flute") == ["options.0"]


def test_confirming_one_field_leaves_the_others_marked(tab):
    tab.type("options.2", "ढोल")
    tab.type("question_en", "Which one is performed?")
    assert tab.save("question_en", aligned="question") == ["options_en.2"]
    assert tab.type("question_en", "Which one is not performed?") == ["question", "options_en.2"]
    assert marked(save_draft(tab.user, tab.item, {"aligned": True})) == []


def test_a_mark_moves_with_its_option(tab):
    assert tab.save(options=HINDI[::-1], options_en=ENGLISH[::-1]) == []
    assert tab.save(options=["ढोल", *HINDI[:3]], options_en=[ENGLISH[3], *ENGLISH[:3]]) == ["options_en.0"]
    assert tab.save(options=[*HINDI[:3], "ढोल"], options_en=ENGLISH) == ["options_en.3"]


def test_options_moved_in_one_language_alone_no_longer_match(world):
    swapped = {"options_en": [ENGLISH[1], ENGLISH[0], *ENGLISH[2:]]}
    assert marked(save_draft(world.annotator, world.draft(), swapped)) == ["options.0", "options.1"]


def test_a_translator_s_second_thoughts_do_not_mark_the_original(world):
    world.submitted(question="", options=[])
    tab = Tab(take_translation(world.both, world.project.pk), world.both)
    for box, text in (("question", "क्या?"), ("options.0", "मंजीरा"), ("question", "कौन सा?")):
        assert tab.type(box, text) == []


def test_an_open_prompt_s_notes_are_marked_one_by_one(db):
    assert Tab(PromptWorld().draft()).type("norm_en", "Leather is a fine gift.") == ["norm"]


def test_a_mark_that_was_sent_unanswered_is_still_there_when_the_question_comes_back(tab):
    tab.type("options.2", "ढोल")
    recall_item(tab.user, submit_item(tab.user, tab.item))
    assert Tab(tab.item).save(difficulty="hard") == ["options_en.2"]


def test_correcting_the_first_language_does_not_answer_a_request_for_changes(world):
    world.submitted()
    swapped = {"origin": "original", "origin_en": "human_translation"}
    with pytest.raises(Unchanged):
        submit_item(world.annotator, save_draft(world.annotator, world.review("revise"), swapped))


@pytest.mark.parametrize(
    ("stored", "fields"),
    [
        ({"last": "_en"}, []),
        ({"last": "_en", "before": ["Which?", *ENGLISH[:3], "Drum"]}, ["question", "options.3"]),
        ({"last": "", "before": [question(1)["question"], "ढोल", *HINDI[::-1][1:]]}, ["options_en.3"]),
    ],
)
def test_a_draft_that_was_marked_as_a_whole_is_marked_by_field_after_the_upgrade(world, stored, fields):
    item = world.draft()
    mark = {
        "code": "needs-a-look",
        "level": "warning",
        "message": "Edited.",
        "field": "question",
        "reason": None,
    }
    Draft.objects.update(alignment=stored, findings=[mark] if "before" in stored else [])
    import_module("annotation.migrations.0009_marks_by_line").mark_by_line(apps, None)
    assert marked(Item.objects.get()) == fields
    assert Tab(item).save(difficulty="hard") == fields
