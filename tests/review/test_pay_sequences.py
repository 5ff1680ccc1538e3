"""Random histories of work and pay, checked against a plain account kept beside them."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from annotation import access
from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Item
from review.models.pay import LedgerEntry, Statement
from review.pay import adjustments, earnings, ledger, periods
from review.progress import progress
from review.reviewing.verdicts import record_verdict
from tests.world import World


class History:
    """Every request is sent once or twice. `owed` and `waiting` never read the ledger."""

    def __init__(self, seed):
        self.world, self.chance = World(), random.Random(seed)
        self.rates, self.owed, self.waiting = {}, Counter(), []
        self.approved_once, self.reversed, self.frozen, self.happened = set(), set(), {}, Counter()

    def send(self, rule, *args, **options):
        for _ in range(self.chance.choice([1, 2])):
            result = rule(*args, **options)
        return result

    def pick(self, state):
        items = list(Item.objects.filter(state=state).order_by("pk"))
        return self.chance.choice(items) if items else None

    def earn(self, user_id, activity, difficulty):
        rate = self.rates.get((activity, difficulty)) or self.rates.get((activity, ""))
        if rate:
            self.owed[user_id, activity, rate[1]] += rate[0]
        else:
            self.waiting.append((user_id, activity, difficulty))
            self.happened["unpriced"] += 1

    def submit(self):
        author = self.chance.choice([self.world.annotator, self.world.both])
        self.send(
            submit_item, author, self.world.draft(author, difficulty=self.chance.choice(["easy", "hard"]))
        )

    def review(self):
        if not self.pick("in_review"):
            return
        claim = self.world.answered()
        decision = self.chance.choice(["approve", "approve", "approve", "revise", "reject"])
        self.send(record_verdict, claim.user, claim, decision, note="Seen")
        item = Item.objects.get(pk=claim.revision.item_id)
        self.earn(claim.user_id, "validation", item.difficulty)
        if decision == "approve" and item.pk in self.approved_once:
            self.happened["approved again"] += 1
        elif decision == "approve":
            self.approved_once.add(item.pk)
            self.earn(item.author_id, "authoring", item.difficulty)

    def revise(self):
        if item := self.pick("changes_requested"):
            mended = {"explanation_en": f"Mended in round {item.round}."}
            item = save_draft(
                item.author, item, mended | {"difficulty": self.chance.choice(["easy", "hard"])}
            )
            self.send(submit_item, item.author, item)

    def reopen(self):
        if item := self.pick("approved"):
            state = self.chance.choice(["in_review", "changes_requested"])
            self.send(reopen_item, self.world.admin, item, "Look again", state)

    def change_rate(self):
        scope = self.chance.choice([("authoring", ""), ("authoring", "hard"), ("validation", "")])
        self.rates[scope] = (self.chance.randrange(1, 99), self.chance.choice(["USD", "INR"]))
        self.send(self.world.rate, scope[0], *self.rates[scope], difficulty=scope[1])
        waiting, self.waiting = self.waiting, []
        for work in waiting:
            self.earn(*work)

    def correct(self):
        world, amount = self.world, self.chance.choice([-70, -5, 40])
        facts = {"activity": "correction", "amount": amount, "currency": "USD", "reason": "Recount"}
        self.send(
            adjustments.adjust, world.admin, world.project, world.both, key=str(self.chance.random()), **facts
        )
        self.owed[world.both.pk, "correction", "USD"] += amount

    def reverse(self):
        if entries := list(LedgerEntry.objects.filter(reverses=None).order_by("pk")):
            entry = self.chance.choice(entries)
            self.send(adjustments.reverse_entry, self.world.admin, entry, "A mistake")
            if entry.pk not in self.reversed:
                self.reversed.add(entry.pk)
                self.owed[entry.user_id, "reversal", entry.currency] -= entry.amount

    def close(self):
        project = self.world.project
        with suppress(Conflict):
            period = self.send(
                periods.close_period, self.world.admin, project, number=project.pay_periods.count() + 1
            )
            self.frozen |= {each.pk: each.amount for each in period.statements.all()}
            self.happened["closed"] += 1


def sums(entries, *by):
    total = Counter()
    for *key, amount in entries.values_list(*by, "amount"):
        total[tuple(key)] += amount
    return total


@pytest.mark.parametrize("seed", range(4))
def test_no_work_is_paid_twice_or_missed_and_statements_add_up_to_the_ledger(db, monkeypatch, seed):
    monkeypatch.setattr("tests.world.RATES", [])
    history = History(seed)
    weights = {
        "submit": 3,
        "review": 7,
        "revise": 2,
        "reopen": 2,
        "change_rate": 1,
        "correct": 1,
        "reverse": 1,
        "close": 1,
    }
    for action in [
        "submit",
        "review",
        *history.chance.choices(list(weights), weights.values(), k=90),
        "close",
    ]:
        getattr(history, action)()
        assert sums(LedgerEntry.objects, "user", "activity", "currency") == history.owed, action
        assert ledger.unpriced(history.world.project).count() == len(history.waiting)
    assert all(history.happened[what] for what in ("unpriced", "approved again", "closed"))

    for statement in Statement.objects.all():
        held = sum(LedgerEntry.objects.filter(stated__statement=statement).values_list("amount", flat=True))
        lines = sum(line.total.amount for line in periods.lines(statement))
        assert statement.amount == held == lines == history.frozen[statement.pk]
    # After the last close, only debts are on no statement.
    debts = sums(LedgerEntry.objects.filter(stated=None), "user", "currency")
    assert all(amount < 0 for amount in debts.values())
    stated = sums(Statement.objects, "user", "currency")
    stated.update(debts)
    assert stated == sums(LedgerEntry.objects, "user", "currency")

    member = access.get_member(history.world.admin, history.world.project.pk)
    shown = {
        (row.user.pk, each.currency): each.open for row in earnings.earnings(member) for each in row.balances
    }
    assert Counter(shown) == debts
    india = next(row for row in progress(member) if row.locale == history.world.india)
    assert Counter(india.states) == Counter(item.state for item in Item.objects.all())
