"""Guessing is slow, and nobody can lock another person out."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F
from django.test import Client

from annotation.models.people import Guess
from annotation.people import accounts, login_throttle, team
from tests.world import together

RIGHT = "a long phrase about drums"


@pytest.fixture
def meera(db):
    return accounts.use_link(accounts.issue_link(accounts.create_user("meera")), RIGHT)


def sign_in(password=RIGHT, username="meera", address="192.0.2.1", client=None, **more):
    body = {"username": username, "password": password, **more}
    return (client or Client()).post("/login/", body, REMOTE_ADDR=address)


def miss(times, **options):
    assert [sign_in("wrong", **options).status_code for _ in range(times)] == [400] * times


def use_up(allowance, leaving=0):
    for _ in range(allowance.most - leaving):
        Guess.objects.create(subject="", counter=allowance.counter)


def pass_time(minutes):
    Guess.objects.update(made_at=F("made_at") - timedelta(minutes=minutes))


@pytest.mark.parametrize("username", ["meera", "nobody"])
def test_ten_wrong_passwords_bring_a_wait_whether_or_not_the_account_exists(meera, username):
    miss(10, username=username)
    pass_time(5)
    refused = sign_in(username=f" {username.upper()}")
    assert refused.status_code == 429 and b"Wait 10 minutes" in refused.content
    assert 500 < int(refused["Retry-After"]) <= 600


def test_the_wait_ends_however_often_it_was_met(meera):
    miss(10)
    pass_time(14)
    assert {sign_in("wrong").status_code for _ in range(10)} == {429}
    pass_time(1)
    assert sign_in().status_code == 302


def test_signing_in_often_costs_no_tries(meera):
    assert {sign_in().status_code for _ in range(12)} == {302}
    assert not Guess.objects.exists()


def test_a_workshop_on_one_address_is_not_stopped_by_its_neighbours(meera):
    miss(10, username="neighbour")
    everyone = login_throttle.sign_in("meera", "192.0.2.1", known_browser=False)[-1]
    assert everyone.most > 36 * 10
    use_up(everyone, leaving=11)
    assert sign_in().status_code == 302
    miss(1, username="another")
    assert (sign_in().status_code, sign_in(address="192.0.2.2").status_code) == (429, 302)


def test_one_ipv6_line_is_one_address(meera):
    for number in range(10):
        miss(1, address=f"2001:db8::{number}")
    assert sign_in(address="2001:db8::ffff").status_code == 429
    assert sign_in(address="2001:db8:1::1").status_code == 302


def test_strangers_cannot_keep_a_person_from_a_browser_that_they_used(meera):
    own = Client()
    sign_in(client=own)
    accounts.use_link(accounts.issue_link(accounts.create_user("friend")), RIGHT)
    sign_in(client=own, username="friend")
    own.post("/logout/")
    for number in range(5):
        miss(10, address=f"192.0.2.{number}")
    assert sign_in(address="192.0.2.99").status_code == 429
    assert sign_in(client=own).status_code == 302
    miss(10, client=own)
    assert sign_in(client=own).status_code == 429


def test_an_admins_password_link_lifts_the_wait(world):
    name = world.annotator.username
    miss(10, username=name)
    secret = team.issue_password_link(world.admin, world.annotator.memberships.get())
    phone = Client()
    phone.post(f"/welcome/{secret}/", {"password": RIGHT})
    assert phone.get("/account/").status_code == 200
    assert sign_in(username=name).status_code == 302


def test_guesses_made_at_once_get_no_more_tries(transactional_db):
    def guess():
        with login_throttle.counted(login_throttle.code("meera")):
            raise ValidationError("wrong")

    outcomes = together(*[guess] * 12) + [together(guess)[0] for _ in range(6)]
    assert sum(isinstance(each, ValidationError) for each in outcomes) == 5
    assert sum(isinstance(each, login_throttle.TooManyGuesses) for each in outcomes) == 13


def test_the_counts_name_nobody_and_go_after_a_day(meera):
    miss(1)
    assert not any(word in str(list(Guess.objects.values())) for word in ("meera", "192.0.2"))
    pass_time(24 * 60)
    sign_in()
    assert not Guess.objects.exists()


@pytest.mark.parametrize(("asked", "reached"), [("/account/", "/account/"), ("//example.org/", "/")])
def test_signing_in_leads_only_to_our_own_pages(meera, asked, reached):
    assert sign_in(next=asked)["Location"] == reached


def test_changing_a_password_ends_the_other_sessions_and_is_throttled_by_both_doors(meera):
    here, there = Client(), Client()
    sign_in(client=here), sign_in(client=there)
    new = {"new_password": "another long phrase", "again": "another long phrase", "action": "password"}
    assert b"differ" in here.post("/account/", {**new, "old_password": RIGHT, "again": "x"}).content
    assert here.post("/account/", {**new, "old_password": RIGHT}).status_code == 302
    assert (here.get("/account/").status_code, there.get("/account/").status_code) == (200, 302)
    back = {"old_password": new["again"], "new_password": RIGHT}
    assert here.post("/api/me/password/", back).status_code == 204
    for url in ("/account/", "/api/me/password/") * 5:
        assert here.post(url, {**new, "old_password": "wrong"}).status_code == 400
    for url in ("/account/", "/api/me/password/"):
        refused = here.post(url, {**new, "old_password": RIGHT})
        assert refused.status_code == 429 and int(refused["Retry-After"]) > 800
    assert sign_in().status_code == 302
