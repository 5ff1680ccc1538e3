from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from review.models import LedgerEntry, Rate, Verdict
from review.pay.adjustments import adjust, reverse_entry
from review.pay.money import Money, minor_units
from review.pay.periods import close_period
from review.reviewing import verdicts
from tests.world import World


def authoring():
    return list(
        LedgerEntry.objects.filter(activity="authoring").order_by("pk").values_list("amount", "currency")
    )


def test_the_author_is_paid_once_however_often_the_item_is_approved(world):
    item = world.approved()
    reopen_item(world.analyst, item, "Look again", "in_review")
    world.review()
    item = save_draft(
        world.annotator, reopen_item(world.admin, item, "Harder, please"), {"difficulty": "hard"}
    )
    submit_item(world.annotator, item)
    assert world.review().state == "approved"
    assert authoring() == [(20, "USD")]


def test_the_country_s_own_rate_in_force_at_approval_applies_and_the_past_stands(world):
    world.approved()
    world.submitted()
    world.rate("authoring", 900, "INR", locale=world.india)
    world.rate("authoring", 7, locale=world.egypt)
    world.review()
    assert authoring() == [(20, "USD"), (900, "INR")]
    (member,) = world.api(world.annotator).get("/api/projects/dance/earnings/").json()["results"]
    assert member["totals"] == [{"amount": 900, "currency": "INR"}, {"amount": 20, "currency": "USD"}]


def test_the_validator_s_difficulty_sets_the_pay_and_is_no_edit(world):
    world.submitted()
    item = world.review(difficulty="hard")
    assert (authoring(), item.revisions.count(), item.contributions.count()) == ([(50, "USD")], 1, 0)
    assert (
        world.api(world.admin)
        .get("/api/projects/dance/items/?difficulty=hard")
        .json()["results"][0]["difficulty"]
        == "hard"
    )


@pytest.mark.parametrize("decision", ["revise", "reject"])
def test_a_reviewer_is_paid_whatever_they_decide_and_the_author_is_not(world, decision):
    world.submitted()
    world.review(decision)
    assert list(LedgerEntry.objects.values_list("user", "amount")) == [(world.validator.pk, 10)]


def test_work_without_a_rate_is_credited_once_there_is_one(db, monkeypatch):
    monkeypatch.setattr("tests.world.RATES", [])
    world = World()
    world.approved()
    assert not LedgerEntry.objects.exists()
    world.rate("authoring", 30)
    world.rate("authoring", 40)
    assert authoring() == [(30, "USD")]


def test_a_failure_while_paying_undoes_the_verdict_and_the_approval(world, monkeypatch):
    item = world.submitted()
    claim = world.answered()
    monkeypatch.setattr(verdicts, "credit_work", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        verdicts.record_verdict(world.validator, claim, "approve")
    item.refresh_from_db()
    assert (item.state, Verdict.objects.count(), LedgerEntry.objects.count()) == ("in_review", 0, 0)


def test_people_see_their_own_entries_and_admins_see_all(world):
    item = world.approved()

    def ledger(user):
        entries = world.api(user).get("/api/projects/dance/ledger/").json()["results"]
        return [(e["user"], e["item"], e["activity"], e["amount"], e["currency"]) for e in entries]

    assert ledger(world.annotator) == [("dance-annotator", str(item), "authoring", 20, "USD")]
    assert (len(ledger(world.admin)), ledger(world.analyst)) == (2, [])
    assert b"dance-annotator" not in world.browser(world.validator).get("/p/dance/pay/").content


def test_amounts_follow_each_currency_s_decimal_places(world):
    assert [minor_units(Decimal("1.5"), code) for code in ("USD", "KWD")] == [150, 1500]
    assert [str(Money(150, code)) for code in ("USD", "JPY")] == ["$1.50", "¥150"]
    with pytest.raises(ValidationError, match="decimal"):
        minor_units(Decimal("1.5"), "JPY")
    world.browser(world.admin).post(
        "/p/dance/settings/rates/", {"activity": "authoring", "amount": "0.29", "currency": "usd"}
    )
    assert Rate.objects.latest("pk").money == Money(29, "USD")


def test_a_period_closed_days_later_holds_work_priced_late_and_pays_nothing_that_was_reversed(
    db, monkeypatch
):
    monkeypatch.setattr("tests.world.RATES", [("validation", "", 10)])
    world = World()
    world.approved()
    last_day, later = timezone.now().date(), timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    world.rate("authoring", 20)
    reverse_entry(world.admin, LedgerEntry.objects.get(activity="validation"), "Entered by mistake")
    adjust(
        world.admin, world.project, world.both, activity="bonus", amount=5, currency="USD", reason="Thanks"
    )
    # The default of `created_at` keeps the real clock.
    QuerySet(LedgerEntry).exclude(activity="validation").update(created_at=later)
    statements = close_period(world.admin, world.project, last_day=last_day).statements
    assert dict(statements.values_list("user", "amount")) == {world.annotator.pk: 20, world.validator.pk: 0}


@pytest.mark.parametrize(("difficulty", "warned"), [("", True), ("easy", False), ("hard", False)])
def test_setting_a_rate_names_the_narrower_ones_that_still_come_first(world, difficulty, warned):
    rate = {"activity": "authoring", "difficulty": difficulty, "amount": "0.40", "currency": "USD"}
    page = world.browser(world.admin).post("/p/dance/settings/rates/", rate, follow=True).content.decode()
    assert "The rate is set" in page
    assert ("or end it: $0.50 (every country, hard)." in page, "still come before" in page) == (
        warned,
        warned,
    )
