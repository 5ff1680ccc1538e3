"""Amounts keep their value, rates can end, and no debt outlives its payee's name."""

import importlib
from datetime import timedelta

import babel
import pytest
from babel import numbers
from django.apps import apps
from django.db import models
from django.utils import timezone

from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.items.translation import take_translation
from annotation.models import Event
from exports.verifying import CHECKS, run_checks
from review.models.pay import Currency, LedgerEntry
from review.pay import adjustments, budget, ledger, money, periods

API = "/api/projects/dance"


@pytest.fixture(autouse=True)
def forgetful():
    money.exponent.cache_clear()
    yield
    money.exponent.cache_clear()


def download(world, name):
    return world.api(world.admin).get(f"{API}/{name}.csv").getvalue().decode()


def paid_for(item):
    return str(LedgerEntry.objects.get(item=item, activity="authoring").money)


def test_an_amount_outlives_changes_to_babel_and_to_the_standard(world, monkeypatch):
    admin = world.browser(world.admin)
    admin.post("/p/dance/settings/rates/", {"activity": "authoring", "amount": "5000", "currency": "idr"})
    adjustments.adjust(
        world.admin, world.project, world.both, activity="bonus", amount=1500, currency="IQD", reason="Thanks"
    )
    budget.set_budget(world.admin, world.project, amount=900, currency="JPY")
    item = world.approved()
    monkeypatch.setattr(numbers, "get_currency_precision", lambda code: 1)
    monkeypatch.setattr(money, "ISO_EXPONENTS", {"IDR": 0, "JPY": 2})
    money.exponent.cache_clear()
    assert paid_for(item) == "IDR5,000.00"
    assert all(amount in admin.get("/p/dance/pay/").text for amount in ("IQD1.500", "¥900", "IDR5,000.00"))
    assert "5000.00,IDR" in download(world, "tables/ledger")
    assert world.api(world.annotator).get(f"{API}/currencies/idr/").json() == {"code": "IDR", "exponent": 2}
    assert world.api(world.annotator).get(f"{API}/currencies/ZZZ/").status_code == 400


@pytest.mark.parametrize(
    ("version", "places", "shown"), [("2.18.0", 2, "50.00"), ("2.19.0", 0, "5000"), ("2.31.0", 3, "5000")]
)
def test_an_upgrade_keeps_amounts_as_they_showed(world, monkeypatch, version, places, shown):
    world.rate("authoring", 5000, "IDR")
    world.approved()
    world.rate("authoring", 30, "EUR")
    models.QuerySet(Currency).delete()
    monkeypatch.setattr(babel, "__version__", version)
    monkeypatch.setattr(numbers, "get_currency_precision", lambda code: places if code == "IDR" else 2)
    importlib.import_module("review.migrations.0004_keep_exponents").keep_exponents(apps, None)
    money.exponent.cache_clear()
    periods.close_period(world.admin, world.project)
    assert f"{shown},IDR,5000," in download(world, "periods/1/payout")


def test_a_future_rate_is_cancelled_and_a_country_s_own_is_ended(world, monkeypatch):
    tomorrow = timezone.now() + timedelta(days=1)
    general = world.rate("authoring", 25)
    mistyped = world.rate("authoring", 2500, starts_at=tomorrow)
    replaced, own = (world.rate("authoring", amount, "INR", locale=world.india) for amount in (900, 1000))
    before = world.approved()
    api = world.api(world.admin)
    assert [api.post(f"{API}/rates/{r.pk}/end/").status_code for r in (general, replaced)] == [409, 409]
    assert [api.post(f"{API}/rates/{mistyped.pk}/end/").status_code for _ in range(2)] == [200, 200]
    page = world.browser(world.admin).post(f"/p/dance/settings/rates/{own.pk}/end/", follow=True).text
    assert "has ended" in page and "$25.00" not in page and "₹9.00" not in page
    monkeypatch.setattr(timezone, "now", lambda: tomorrow + timedelta(hours=1))
    assert (paid_for(before), paid_for(world.approved())) == ("₹10.00", "$0.25")
    ended = [row["id"] for row in api.get(f"{API}/rates/").json()["results"] if row["ends_at"]]
    assert ended == [mistyped.pk, own.pk]
    assert [Event.objects.filter(verb=verb).count() for verb in ("rate_cancelled", "rate_ended")] == [1, 1]


def anonymise(world, user, **options):
    url = f"{API}/people/{user.pk}/anonymise/"
    return world.api(world.admin).post(url, {"username": user.username, **options})


def test_nobody_is_anonymised_until_they_are_paid(world):
    item = world.submitted()
    assert "1 item in review" in anonymise(world, world.annotator).text
    world.review()
    assert "$0.20" in anonymise(world, world.annotator).text
    period = periods.close_period(world.admin, world.project)
    assert anonymise(world, world.annotator).status_code == 409
    assert world.annotator.memberships.get().status == "active"
    periods.mark_paid(world.admin, period, "T-1")
    # An author is paid once, so a second review owes them nothing.
    reopen_item(world.admin, item, "Look again.", "in_review")
    assert anonymise(world, world.annotator).status_code == 200


def test_a_translation_in_review_is_owed_for(world):
    item = world.submitted(question_en="", options_en=[])
    take_translation(world.both, world.project.pk)
    english = {"question_en": "What do they tie on?", "options_en": ["Manjira", "Ghungroo", "Khol", "Damaru"]}
    submit_item(world.both, save_draft(world.both, item, english))
    assert "1 item in review" in anonymise(world, world.both).text


def test_a_write_off_leaves_no_debt_in_any_currency_now_or_later(world):
    world.approved()
    first = periods.close_period(world.admin, world.project)
    world.rate("authoring", 1000, "INR")
    world.approved()
    world.submitted()
    assert "₹10.00; $0.20; 1 item in review" in anonymise(world, world.annotator).json()["detail"]
    assert anonymise(world, world.annotator, write_off=True).status_code == 200
    world.review()
    ledger.price_waiting_work(world.project)
    periods.mark_paid(world.admin, first, "T-1")
    periods.close_period(world.admin, world.project)
    api = world.api(world.admin)
    (theirs,) = (row for row in api.get(f"{API}/earnings/").json()["results"] if "former" in row["user"])
    nothing = dict.fromkeys(("earned", "paid", "due", "open"), 0)
    assert theirs["balances"] == [nothing | {"currency": code} for code in ("INR", "USD")]
    assert theirs["unpriced"] == 0
    assert "former" not in download(world, "periods/1/payout")
    assert api.get(f"{API}/periods/").json()["results"][-1]["totals"] == [{"amount": 10, "currency": "USD"}]
    statement = first.statements.get(user=world.annotator)
    page = world.browser(world.admin).get(f"/p/dance/pay/statements/{statement.pk}/").text
    assert "Written off" in page and "T-1" not in page
    bonus = {"user": theirs["user"], "activity": "bonus", "amount": 5, "currency": "USD", "reason": "Late"}
    assert api.post(f"{API}/ledger/", bonus).status_code == 400
    for entry in world.project.ledger.filter(user=world.annotator):
        assert api.post(f"{API}/ledger/{entry.pk}/reversal/", {"reason": "Twice"}).status_code == 409
    assert Event.objects.get(verb="pay_written_off").actor == world.admin
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []
