"""Random histories of review, in which nothing that anyone found may be released unseen.

Each finding has a note of its own. The test keeps its own account of who was shown which.
"""

import itertools
import json
import re
from collections import Counter, defaultdict
from contextlib import suppress

import pytest
from django.db import transaction

from annotation import access
from annotation.core.errors import Conflict, Unchanged
from annotation.items.drafts import save_draft
from annotation.items.history import history as item_history
from annotation.items.records import revision_record
from annotation.items.sending import recall_item, reopen_item, submit_item, withdraw_item
from annotation.models import Item, State
from annotation.people.team import set_member_status
from exports.releases.selection import candidates
from exports.verifying import run_checks
from review.models import Dispute, Gold, LedgerEntry
from review.quality import gold_queue, samples, sending_back
from review.quality.appeals import appeal_item
from review.quality.gold import make_gold
from review.quality.results import results, spot_checks
from review.quality.sensitivity import flag_item
from review.quality.stranded import settle_stranded_items
from review.reviewing import blindness, claims
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES
from tests.review.test_pay_sequences import History, sums

# Few items, so that things often happen to the same one.
ITEMS = 3
SEEDS, STEPS = range(3), 170
# Action -> its weight, and the states of which an item must be in one for it to be tried.
ACTIONS = {
    "submit": (3, None),
    "review": (14, {"in_review"}),
    "decide": (4, None),
    "adjudicate": (5, {"in_review"}),
    "clear": (2, None),
    "spot_check": (5, None),
    "revise": (10, {"changes_requested", "draft"}),
    "appeal": (4, {"rejected"}),
    "recall": (3, {"in_review", "changes_requested", "withdrawn"}),
    "reopen": (4, {"approved", "in_review"}),
    "flag": (1.5, {"approved", "in_review", "changes_requested"}),
    "draw": (3, {"approved"}),
    "end_sample": (0.5, None),
    "gold": (1.5, {"approved"}),
    "suspend": (1, None),
    "change_quorum": (2, None),
}


class ReviewHistory(History):
    """A review is two steps, so anything can happen between reading a screen and deciding."""

    def __init__(self, seed):
        super().__init__(seed)
        world = self.world
        world.configure(gold_percent=30, quorum=2)
        for activity in ("authoring", "validation", "other_review"):
            self.rates[activity, ""] = (7, "USD")
            world.rate(activity, 7)
        self.validators = [world.validator, world.both, world.person("third", ["validator"], world.india)]
        self.analysts = [world.analyst, world.person("second", ["analyst"])]
        self.numbers = itertools.count()
        # By item id: the notes that nobody has yet read and then approved, or cleared.
        self.defects, self.flags = defaultdict(set), defaultdict(set)
        self.flags_read, self.ever_found = set(), set()
        # Item id -> the text that was returned. Claim -> the notes on its screen.
        self.returned, self.screens = {}, {}
        self.disputed, self.disputes_known = set(), set()

    def pick(self, *states):
        items = list(Item.objects.filter(state__in=states, phase="main").order_by("pk"))
        return self.chance.choice(items) if items else None

    def step(self):
        states = set(Item.objects.filter(phase="main").values_list("state", flat=True))
        possible = {name: weight for name, (weight, needs) in ACTIONS.items() if not needs or needs & states}
        getattr(self, self.chance.choices(list(possible), possible.values())[0])()

    def found(self, kind, item):
        note = f"{kind}-{next(self.numbers)}"
        (self.flags if kind == "flag" else self.defects)[item.copy_of_id or item.pk].add(note)
        self.ever_found.add(item.pk)
        return note

    def submit(self):
        if Item.objects.filter(phase="main").exclude(state__in=["rejected", "withdrawn"]).count() < ITEMS:
            self.world.submitted()

    def take(self, stage, people):
        user = self.chance.choice([each for each in people if each.memberships.filter(status="active")])
        if stage == "validation" and not user.memberships.filter(role="validator", status="active"):
            return None
        if not (claim := self.world.claim(user, stage)):
            return None
        if blindness.is_blind(claim):
            claim = claims.answer_claim(user, claim, claim.order.index(claim.revision.answer_index))
        item = claim.revision.item
        if stage == "validation":
            assert item.pk not in self.disputed
            assert self.returned.get(item.pk) != revision_record(item, claim.revision)
        shown = json.dumps(STAGES[stage].briefing(claim, item))
        self.screens[claim] = set(re.findall(r"(?:defect|flag)-\d+", shown))
        if stage == "sensitivity":
            self.flags_read |= self.screens[claim]
        elif item.copy_of_id:
            self.send(flag_item, user, item, self.found("flag", item))
            self.happened["flag on gold"] += 1
        return claim

    def review(self, stage="validation"):
        claim = self.take(stage, self.validators if stage == "validation" else self.analysts)
        if claim and self.chance.random() < 0.7:
            self.decide(claim)

    def adjudicate(self):
        self.review("adjudication")

    def clear(self):
        self.review("sensitivity")

    def spot_check(self):
        self.review("spot_check")

    def decide(self, claim=None, decision=None):
        if not self.screens:
            return
        claim = claim or self.chance.choice(list(self.screens))
        seen, item = self.screens.pop(claim), claim.revision.item
        weights = {"approve": 3 if claim.stage == "spot_check" else 12, "revise": 3, "reject": 1}
        decision = decision or self.chance.choices(list(weights), weights.values())[0]
        note = "" if decision == "approve" else f"defect-{next(self.numbers)}"
        try:
            self.send(record_verdict, claim.user, claim, decision, note=note)
        except Conflict:
            self.happened["overtaken"] += 1
            return
        self.happened[claim.stage] += 1
        self.earn(claim.user_id, STAGES[claim.stage].activity, "")
        if note:
            self.defects[item.pk].add(note)
            self.ever_found.add(item.pk)
            self.happened["late spot check"] += claim.stage == "spot_check" and item.state != "approved"
        elif claim.stage == "sensitivity":
            self.flags[item.pk] -= seen
        elif claim.stage != "spot_check":
            self.defects[item.pk] -= seen
        if claim.stage == "adjudication":
            self.disputed.remove(item.pk)

    def revise(self):
        if not (item := self.pick("changes_requested", "draft")):
            return
        if self.chance.random() < 0.5:
            item = save_draft(item.author, item, {"explanation_en": f"Mended {next(self.numbers)}."})
        try:
            self.send(submit_item, item.author, item)
        except Unchanged:
            self.happened["unchanged"] += 1
            self.appeal(item)

    def appeal(self, item=None):
        if item := item or self.pick("rejected"):
            with suppress(Conflict):
                self.send(appeal_item, item.author, item, "It is sound.")

    def recall(self):
        if item := self.pick("in_review", "changes_requested", "withdrawn"):
            actor = self.world.admin if item.state == "withdrawn" else item.author
            actor = self.chance.choice([actor, self.world.admin])
            with suppress(Conflict):
                if item.state == "changes_requested":
                    self.send(withdraw_item, actor, item)
                self.send(recall_item, actor, item)
                self.happened["recalled"] += 1

    def reopen(self):
        if item := self.pick("approved", "in_review"):
            state = self.chance.choice(["in_review", "changes_requested"])
            state = state if item.state == "approved" else item.state
            self.send(reopen_item, self.world.admin, item, self.found("defect", item), state)

    def flag(self):
        if item := self.pick("approved", "in_review", "changes_requested"):
            self.send(flag_item, self.world.admin, item, self.found("flag", item))

    def draw(self):
        project = self.world.project
        if size := Item.objects.filter(state="approved", phase="main").count():
            design = samples.Design(size=size, max_rate=self.chance.choice([0.1, 0.2]))
            assert len({samples.draw_sample(self.world.admin, project, design) for _ in range(2)}) == 1
            self.happened["overlap"] += Item.objects.filter(seals__isnull=False).count() > size

    def end_sample(self):
        for result in results(spot_checks(self.world.project).filter(ending=None)):
            if result.can_send_back:
                self.send(sending_back.send_back, self.world.admin, result.sample)
            elif result.status == "open":
                self.send(samples.abandon_sample, self.world.admin, result.sample, "Enough.")

    def gold(self):
        if not Gold.objects.filter(retired=False) and (item := self.pick("approved")):
            self.send(make_gold, self.world.admin, item)

    def suspend(self):
        membership = self.validators[-1].memberships.get()
        self.screens = {claim: seen for claim, seen in self.screens.items() if claim.user != membership.user}
        set_member_status(
            self.world.admin, membership, "active" if membership.status == "suspended" else "suspended"
        )
        settle_stranded_items()

    def change_quorum(self):
        settings = self.chance.choice([(1, 0), (1, 100), (2, 0)])
        self.world.configure(quorum=settings[0], second_review_percent=settings[1])

    def check(self):
        for pk, item_id in Dispute.objects.exclude(pk__in=self.disputes_known).values_list("pk", "item"):
            self.disputes_known.add(pk)
            self.disputed.add(item_id)
        for item in Item.objects.filter(copy_of=None).select_related("draft"):
            if item.state == State.APPROVED:
                self.returned.pop(item.pk, None)
                if item.pk not in self.approved_once:
                    self.approved_once.add(item.pk)
                    self.earn(item.author_id, "authoring", "")
            elif item.state in (State.CHANGES_REQUESTED, State.REJECTED):
                self.returned[item.pk] = revision_record(item, item.revision)
        for pk in candidates(self.world.project, {}).filter(reason="").values_list("pk", flat=True):
            assert (self.defects[pk], self.flags[pk], pk in self.disputed) == (set(), set(), False)
            self.happened["released after a finding"] += pk in self.ever_found
        assert sums(LedgerEntry.objects, "user", "activity", "currency") == self.owed

    def finish(self):
        """Every flag on an item that is in review or approved gets to an analyst, and none to its author."""
        self.end_sample()
        for claim in list(self.screens):
            self.decide(claim)
        while claim := self.take("sensitivity", self.analysts[:1]):
            self.decide(claim, "approve")
        author = access.get_member(self.world.annotator, self.world.project.pk)
        for item in Item.objects.filter(copy_of=None):
            assert (
                item.state not in (State.IN_REVIEW, State.APPROVED) or self.flags[item.pk] <= self.flags_read
            )
            assert not any(entry.note.startswith("flag") for entry in item_history(author, item))


EXPECTED = {
    *("adjudication", "sensitivity", "spot_check", "late spot check", "overlap", "flag on gold"),
    *("overtaken", "unchanged", "recalled", "released after a finding"),
}


def play(seed):
    """Returns how often each thing happened, and leaves the database as it was."""
    print("Seed", seed)
    with transaction.atomic():
        history = ReviewHistory(seed)
        for _ in range(STEPS):
            history.step()
            history.check()
        history.finish()
        history.check()
        assert not any(outcome.examples for outcome in run_checks(["independence", "approvals", "pay"]))
        transaction.set_rollback(True)
    return history.happened


@pytest.mark.either_database
def test_whatever_anyone_found_is_settled_by_someone_who_saw_it_before_release(db, monkeypatch):
    monkeypatch.setattr("tests.world.RATES", [])
    # The server's own lots would make each run a different one.
    monkeypatch.setattr(gold_queue, "in_share", lambda seed, turn, share: int(turn) % 2 == 0)
    monkeypatch.setattr("review.statistics.draws._ticket", lambda *_: 0)
    assert set(sum(map(play, SEEDS), Counter())) >= EXPECTED
