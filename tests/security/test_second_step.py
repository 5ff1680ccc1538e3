"""Two-step sign-in."""

import base64
import io
import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import hotp

from annotation.models.people import Authenticator, RecoveryCode
from annotation.people import accounts, second_step
from tests.security.test_signing_in import RIGHT, sign_in
from tests.world import together

PAGE = "/account/second-step/"


def code_for(key, steps_away=0):
    return f"{hotp(base64.b32decode(key), int(timezone.now().timestamp() // 30) + steps_away):06}"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=timezone.now())
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.fixture
def admin(db, clock):
    return accounts.use_link(accounts.issue_link(None), RIGHT, username="meera")


@pytest.fixture
def phone(admin, clock):
    key = second_step.begin(admin).key
    recovery = second_step.turn_on(admin, RIGHT, code_for(key))
    clock.now += timedelta(minutes=2)
    return SimpleNamespace(code=lambda steps_away=0: code_for(key, steps_away), recovery=recovery)


def signed_in(client):
    return client.get("/api/ping/").status_code == 204


def gets_in(code):
    client = Client()
    assert sign_in(client=client)["Location"] == "/login/code/"
    assert not signed_in(client)
    client.post("/login/code/", {"code": code})
    return signed_in(client)


def test_setting_up_takes_the_password_and_a_code_and_ends_other_sessions(admin):
    here, there = Client(), Client()
    sign_in(client=here), sign_in(client=there)
    shown = here.post(PAGE, {"action": "begin"}, follow=True).context
    key = parse_qs(urlsplit(shown["address"]).query)["secret"][0]
    assert here.post(PAGE, {"password": "wrong", "code": code_for(key)}).status_code == 400
    assert here.post(PAGE, {"password": RIGHT, "code": code_for(key, 5)}).status_code == 400
    assert sign_in()["Location"] == "/"
    done = here.post(PAGE, {"password": RIGHT, "code": code_for(key)})
    codes = re.findall(r"<code>(.*?)</code>", done.content.decode())
    assert len(set(codes)) == 10
    assert codes[0].replace("-", "") not in str(list(RecoveryCode.objects.values()))
    assert (signed_in(here), signed_in(there)) == (True, False)
    assert key[:4] + " " + key[4:8] not in here.get(PAGE).content.decode()
    assert not gets_in(code_for(key))


def test_the_published_test_value_is_taken_in_any_keyboards_digits(admin, phone, clock):
    # RFC 6238, appendix B: 07081804 at this time, of which apps show the last six digits.
    Authenticator.objects.update(key=base64.b32encode(b"12345678901234567890").decode(), last_step=0)
    clock.now = datetime.fromtimestamp(1111111109, UTC)
    assert gets_in("०८१ ८०४")


def test_a_code_works_once_and_only_near_its_time(phone):
    assert [gets_in(phone.code(steps)) for steps in (-2, 2, -1, -1, 1, 0)] == [0, 0, 1, 0, 1, 0]


def test_a_recovery_code_works_once(phone):
    assert [gets_in(phone.recovery[0].upper()), gets_in(phone.recovery[0])] == [True, False]


def test_of_simultaneous_uses_of_a_code_one_succeeds(transactional_db, admin, phone):
    for code in (phone.code(), phone.recovery[0]):
        outcomes = together(*[lambda code=code: second_step.pass_step(admin, code)] * 2)
        assert {type(each) for each in outcomes} == {Authenticator, ValidationError}


def test_five_wrong_codes_bring_a_wait_that_a_new_sign_in_does_not_end(phone):
    assert not any(gets_in("abc") for _ in range(5))
    client = Client()
    sign_in(client=client)
    refused = client.post("/login/code/", {"code": phone.code()})
    assert refused.status_code == 429 and refused["Retry-After"]


def test_a_password_link_does_not_skip_the_code(admin, phone):
    client = Client()
    link = f"/welcome/{accounts.issue_link(admin)}/"
    assert client.post(link, {"password": "another long phrase"})["Location"] == "/login/code/"
    assert not signed_in(client)
    client.post("/login/code/", {"code": phone.code()})
    assert signed_in(client)


def test_a_password_link_brings_no_more_tries_at_the_code(admin, phone):
    assert not any(gets_in("abc") for _ in range(5))
    client = Client()
    client.post(f"/welcome/{accounts.issue_link(admin)}/", {"password": RIGHT})
    refused = client.post("/login/code/", {"code": phone.code()})
    assert refused.status_code == 429
    assert "minutes, or ask the server" in refused.text
    second_step.remove(admin)
    assert second_step.turn_on(admin, RIGHT, code_for(second_step.begin(admin).key))


def test_a_half_done_sign_in_keeps_its_goal_but_not_for_long_nor_past_a_new_password(admin, phone, clock):
    prompt, slow, overtaken = Client(), Client(), Client()
    sign_in(client=prompt, next="/account/"), sign_in(client=slow)
    assert prompt.post("/login/code/", {"code": phone.code()})["Location"] == "/account/"
    clock.now += timedelta(minutes=11)
    assert slow.post("/login/code/", {"code": phone.code()})["Location"] == "/login/"
    assert "has expired" in slow.get("/login/").text
    sign_in(client=overtaken)
    accounts.change_password(admin, RIGHT, "another long phrase")
    assert overtaken.post("/login/code/", {"code": phone.code()})["Location"] == "/login/"


def test_the_api_does_all_that_the_page_does(admin, client):
    client.force_login(admin)
    url = "/api/me/second-step/"
    key = client.post(url).json()["key"]
    old = client.post(f"{url}on/", {"password": RIGHT, "code": code_for(key)}).json()["recovery_codes"]
    assert client.post(url).status_code == 409
    renewed = client.post(f"{url}recovery-codes/", {"password": RIGHT, "code": old[0]})
    new = renewed.json()["recovery_codes"]
    assert client.get(url).json() == {"on": True, "recovery_codes_left": 10}
    assert client.post(f"{url}off/", {"password": RIGHT, "code": old[1]}).status_code == 400
    assert client.post(f"{url}off/", {"password": "wrong", "code": new[0]}).status_code == 400
    assert client.post(f"{url}off/", {"password": RIGHT, "code": new[0]}).status_code == 204
    assert sign_in()["Location"] == "/"


def test_the_operator_removes_a_lost_phone(phone):
    said = io.StringIO()
    call_command("remove_totp", "Meera", stdout=said)
    assert "password alone" in said.getvalue()
    assert sign_in()["Location"] == "/"
