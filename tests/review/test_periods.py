import csv
import io
from datetime import timedelta

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.models.base import InsertOnlyError
from annotation.people import accounts
from review.models.pay import LedgerEntry, PayPeriod, Statement
from review.pay import ledger
from review.pay.adjustments import adjust, reverse_entry
from review.pay.periods import close_period
from tests.world import World, together

API = "/api/projects/dance"


def bonus(world, amount=100, currency="USD", **facts):
    facts = {"activity": "bonus", "reason": "Thanks", **facts}
    return adjust(world.admin, world.project, world.annotator, amount=amount, currency=currency, **facts)


def close(world, **options):
    return close_period(world.admin, world.project, **options)


def later(monkeypatch, days):
    moment = timezone.now() + timedelta(days=days)
    monkeypatch.setattr(timezone, "now", lambda: moment)


def test_a_statement_counts_by_activity_in_one_currency_and_is_only_its_owner_s(world):
    world.approved(), world.approved(), world.approved(difficulty="hard")
    bonus(world, 700, "JPY")
    close(world)
    yen, dollars = world.api(world.annotator).get(f"{API}/statements/").json()["results"]
    assert [(each["amount"], each["currency"]) for each in (yen, dollars)] == [(700, "JPY"), (90, "USD")]
    assert [(line["count"], line["each"]) for line in dollars["lines"]] == [(2, 20), (1, 50)]
    for path in (
        f"/p/dance/pay/ledger/?statement={dollars['id']}&user=dance-annotator",
        f"{API}/tables/statements.csv",
    ):
        assert b"0.20" not in world.browser(world.validator).get(path).getvalue()
    with pytest.raises(InsertOnlyError):
        Statement.objects.update(amount=0)


def test_the_payout_file_is_frozen_exact_and_holds_no_formula(world):
    accounts.change_profile(world.annotator, name="=1+1")
    bonus(world, 1005)
    close(world)
    bonus(world, 1)
    client = world.api(world.admin)
    (row,) = csv.DictReader(
        client.get(f"{API}/periods/1/payout.csv").getvalue().decode("utf-8-sig").splitlines()
    )
    assert (row["name"], row["amount"], row["minor_units"]) == ("'=1+1", "10.05", "1005")
    sheet = openpyxl.load_workbook(io.BytesIO(client.get(f"{API}/periods/1/payout.xlsx").getvalue())).active
    assert (sheet["C2"].value, sheet["C2"].data_type, sheet["E2"].value) == ("=1+1", "s", 10.05)


def test_marking_a_period_paid_moves_the_balance_and_tells_each_person_once(world):
    bonus(world, 100)
    close(world)
    bonus(world, 5)
    for reference in ("TR-1", "TR-1", "TR-2"):
        paid = world.api(world.admin).post(f"{API}/periods/1/payment/", {"reference": reference}).json()
    (own,) = world.api(world.annotator).get(f"{API}/earnings/").json()["results"]
    assert own["balances"] == [{"currency": "USD", "earned": 105, "paid": 100, "due": 0, "open": 5}]
    assert (paid["reference"], [each.kind for each in world.annotator.notices.order_by("pk")]) == (
        "TR-2",
        ["statement", "paid"],
    )


def test_a_debt_waits_until_later_earnings_cover_it(world):
    entry = bonus(world, 30)
    close(world)
    reverse_entry(world.admin, entry, "Meant for someone else")
    with pytest.raises(Conflict, match="Nothing is owed"):
        close(world)
    world.approved(difficulty="hard")
    assert close(world).statements.get(user=world.annotator).amount == 20


def test_a_period_can_end_on_an_earlier_day(world):
    today = timezone.now().date()
    bonus(world)
    with pytest.raises(Conflict):
        close(world, last_day=today - timedelta(days=1))
    with pytest.raises(ValidationError, match="not come yet"):
        close(world, last_day=today + timedelta(days=1))
    assert close(world, last_day=today).statements.get().amount == 100


@pytest.mark.parametrize(
    ("facts", "field"),
    [
        ({"amount": 0}, "amount"),
        ({"amount": -1}, "amount"),
        ({"reason": " "}, "reason"),
        ({"currency": "XYZ"}, "currency"),
    ],
)
def test_a_bad_adjustment_names_its_field(world, facts, field):
    with pytest.raises(ValidationError) as refusal:
        bonus(world, **facts)
    assert (list(refusal.value.message_dict), LedgerEntry.objects.count()) == ([field], 0)


def test_sending_the_bonus_form_twice_pays_once_and_a_changed_one_is_refused(world):
    page, url = world.browser(world.admin), f"/p/dance/people/{world.annotator.pk}/"
    form = {
        "action": "adjustment",
        "activity": "bonus",
        "amount": "2.50",
        "currency": "usd",
        "reason": "Thanks",
        "key": "k",
    }
    statuses = [page.post(url, sent).status_code for sent in (form, form, form | {"amount": "3"})]
    assert (statuses, [entry.amount for entry in LedgerEntry.objects.all()]) == ([302, 302, 400], [250])


def test_a_rate_for_a_later_day_prices_waiting_work_when_that_day_comes(db, monkeypatch):
    monkeypatch.setattr("tests.world.RATES", [])
    world = World()
    with pytest.raises(ValidationError, match="past"):
        world.rate("authoring", 9, starts_at=timezone.now() - timedelta(days=2))
    world.rate("authoring", 30, starts_at=timezone.now() + timedelta(days=2))
    item = world.approved()
    ledger.price_work_everywhere()
    assert not LedgerEntry.objects.exists()
    waiting = world.api(world.admin).get(f"{API}/items/?unpriced=dance-annotator").json()["results"]
    assert [each["id"] for each in waiting] == [str(item)]
    later(monkeypatch, 3)
    ledger.price_work_everywhere()
    assert LedgerEntry.objects.get().amount == 30


def test_the_cost_to_finish_is_a_range_in_each_currency(world):
    world.approved()
    world.rate("validation", 300, "EGP", locale=world.egypt)
    outlook = world.api(world.admin).put(f"{API}/budget/", {"amount": 5000, "currency": "usd"}).json()
    pounds, dollars = outlook["currencies"]
    assert (outlook["remaining"], pounds["to_finish_low"], pounds["budget"]) == (119, 60 * 300, None)
    assert (dollars["balance"]["earned"], dollars["budget"]) == (30, 5000)
    assert (dollars["to_finish_low"], dollars["to_finish_high"]) == (
        119 * 20 + 59 * 10,
        119 * (50 + 15) + 59 * 10,
    )
    assert b"may not cover" in world.browser(world.admin).get("/p/dance/pay/").content


def test_simultaneous_closes_and_reversals_each_happen_once(live_world):
    world = live_world
    bonus(world, 500)
    entry = bonus(world)
    results = together(
        *[lambda: close(world, number=1), lambda: reverse_entry(world.admin, entry, "Twice")] * 3
    )
    assert not [result for result in results if isinstance(result, Exception)]
    assert (PayPeriod.objects.count(), Statement.objects.count(), LedgerEntry.objects.count()) == (1, 1, 3)
