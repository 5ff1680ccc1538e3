"""Whatever happens to a family, no release disagrees on its key or holds a stale translation.

Each option ends in a number that stands for its meaning, and the question in the number of its wording.
Translators copy them from what they are shown, so the released text alone tells whether the languages agree.
"""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction

from annotation.core.errors import Conflict
from annotation.families.holding import report_fault
from annotation.families.originals import original_record
from annotation.families.queries import family
from annotation.items.amending import amend_item
from annotation.items.drafts import save_draft
from annotation.items.records import draft_record
from annotation.items.sending import recall_item, reopen_item, submit_item
from annotation.items.translation import take_translation
from annotation.models import Item, State
from exports.releases.freezing import freeze_release
from tests.exports.making import records
from tests.translating import WORDS, member, translation
from tests.world import question

SEED, STEPS = 19, 70
TEXTS = WORDS | {"hi": (question()["question"], question()["options"])}


def worded(language, wording, meanings, suffix=""):
    asked, options = TEXTS[language]
    return {
        f"question{suffix}": f"{asked} {wording}",
        f"options{suffix}": [f"{options[meaning % 4]} {meaning}" for meaning in meanings],
    }


def bilingual(wording, meanings):
    return worded("hi", wording, meanings) | worded("en", wording, meanings, "_en")


def numbers(record):
    lines = [record["question"], *record["options"]]
    wording, *meanings = (int(re.search(r"\d+$", line)[0]) for line in lines)
    return wording, meanings


def current(item):
    return Item.objects.get(pk=item.pk)


class Team:
    """Each step is given a translation, and may find nothing to do or be refused."""

    def __init__(self, world):
        self.world, self.random = world, random.Random(SEED)
        self.original = world.approved(**bilingual(100, range(4)))
        locales = (world.egypt, world.add_locale("IN", "ta"))
        self.items = [translation(world, self.original, each, State.IN_TRANSLATION) for each in locales]
        self.translators = {each: member(world, each, "annotator") for each in locales}
        self.validators = {each: member(world, each, "validator") for each in locales}

    def step(self):
        weights = {self.translate: 6, self.validate: 4, self.change: 3, self.approve: 3, self.report: 1}
        (step,) = self.random.choices([*weights, self.retag], [*weights.values(), 1])
        with suppress(Conflict):
            step(current(self.random.choice(self.items)))

    def standing(self):
        return list(family(self.original).order_by("pk").values_list("state", "revision", "translates"))

    def often(self, share=0.7):
        return self.random.random() < share

    def change(self, item):
        """Any mixture of another key, another order, other words and a new option."""
        world, was = self.world, draft_record(item.original)
        wording, meanings = numbers(was.as_dict())
        key = self.random.randrange(4) if self.often(0.5) else was.answer_index
        meanings[key] = right = meanings[key] + 4 * self.often(0.2)
        if self.often():
            self.random.shuffle(meanings)
        changes = bilingual(wording + self.often(0.3), meanings) | {"answer_index": meanings.index(right)}
        if item.original.state == State.APPROVED:
            reopen_item(world.admin, self.original, "Look again.")
        elif item.original.state == State.IN_REVIEW:
            recall_item(world.annotator, self.original)
        save_draft(world.annotator, self.original, changes)
        if self.often():
            self.approve(item)

    def approve(self, item):
        if current(self.original).state != State.APPROVED:
            submit_item(self.world.admin, self.original)
            if self.often(0.9):
                self.world.review()

    def retag(self, item):
        amend_item(
            self.world.admin, self.original, {"difficulty": self.random.choice(["easy", "hard"])}, "So."
        )

    def report(self, item):
        report_fault(self.world.admin, item, ["wrong-key"], "It is another.")

    def translate(self, item):
        """They retype only what the original no longer has, and so trust the order that they are given."""
        user = self.translators[item.locale]
        if not (take_translation(user, item.project_id) or item.state == State.CHANGES_REQUESTED):
            return
        item = current(item)
        wording, meanings = numbers(original_record(item).as_dict())
        if (own := draft_record(item)).native:
            pairs = zip(numbers(own.as_dict())[1], meanings, strict=True)
            meanings = [mine if mine in meanings else theirs for mine, theirs in pairs]
        save_draft(user, item, worded(item.locale.language, wording, meanings))
        if self.often():
            submit_item(self.world.admin, item)
            if self.often():
                self.validate(item)

    def validate(self, item):
        if self.world.claim(validator := self.validators[item.locale]):
            faults = [] if self.often(0.8) else [self.random.choice(["bad-translation", "wrong-key"])]
            self.world.review("revise" if faults else "approve", validator, defects=faults)


@pytest.mark.either_database
def test_no_release_disagrees_on_a_key_or_holds_a_stale_translation(world):
    # So that there is something to release while the family is held.
    bystander = world.approved().public_id
    team, held, released = Team(world), Counter(), set()
    for step in range(STEPS):
        before = team.standing()
        team.step()
        # Freezing is the slow part.
        if before == (now := team.standing()) or State.APPROVED not in [state for state, *_ in now[1:]]:
            continue
        with transaction.atomic():
            release = freeze_release(world.admin, world.project, "v1", balance_keys=step % 2, seed=step)
            rows = {row["language"]: row for row in records(release) if row["id"] != bystander}
            transaction.set_rollback(True)
        held.update(release.facts["held_back"])
        if rows:
            original = rows.pop("hi")
            truth = draft_record(current(team.original))
            right = original["options"][original["answer_index"]]
            assert right == truth.native.options[truth.answer_index], step
            for language, row in rows.items():
                assert (numbers(row), row["answer"]) == (numbers(original), original["answer"]), step
                released.add((language, numbers(row)[0], right))
    # Or the sequence has missed what it is for.
    assert held["stale"] and held["original_held"] and len(released) >= 5, (held, released)
