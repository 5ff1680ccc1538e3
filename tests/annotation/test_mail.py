"""Mail over real SMTP, from the operator's one address to the server's inbox."""

import runpy
from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.db.models import F

from annotation.activity import mail
from annotation.activity.notices import notify
from annotation.models import User
from annotation.people import accounts
from nrityam import settings as real_settings
from tests.annotation.mail_server import PASSWORD, USER, MailServer, make_certificate

INVITED = {"username": "new", "email": "new@example.org", "role": "rater"}


@pytest.fixture
def connect(tmp_path, monkeypatch, settings):
    certificate, key = make_certificate(tmp_path)

    def connected(scheme="smtp+tls", password=PASSWORD, trusted=True):
        server = servers.enter_context(MailServer(scheme, certificate, key))
        account = f"{quote(USER, safe='')}:{quote(password, safe='')}"
        monkeypatch.setenv("NRITYAM_EMAIL_URL", f"{scheme}://{account}@127.0.0.1:{server.server_address[1]}")
        monkeypatch.setenv("NRITYAM_URL", "https://dance.example.org")
        if trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        for name, value in runpy.run_path(real_settings.__file__).items():
            if "MAIL" in name or name == "PUBLIC_URL":
                setattr(settings, name, value)
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        return server

    with ExitStack() as servers:
        yield connected


def invite(world):
    return world.api(world.admin).post("/api/projects/dance/members/", INVITED).json()


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_goes_over_tls_with_a_password(world, connect, scheme):
    server = connect(scheme)
    assert invite(world)["emailed"]
    assert server.recipients == ["new@example.org"]
    assert "https://dance.example.org/welcome/" in server.received[0]


@pytest.mark.parametrize(
    ("fault", "logins", "logged"),
    [
        ({"password": "not-the-one"}, 1, "535"),
        ({"password": "pässword"}, 0, "must be ASCII"),
        ({"trusted": False}, 0, "certificate verify failed"),
    ],
)
def test_a_bad_password_or_certificate_is_logged_and_the_link_given(
    world, connect, caplog, fault, logins, logged
):
    server = connect(**fault)
    added = invite(world)
    assert (added["emailed"], "/welcome/" in added["link"]) == (False, True)
    assert (server.logins, server.received, logged in caplog.text) == (logins, [], True)


@pytest.mark.parametrize(("verdict", "tries"), [("550 no such user", [1, 1, 1]), ("451 later", [1, 2, 3])])
def test_a_refused_daily_email_is_dropped_and_a_delayed_one_waits_an_hour(world, connect, verdict, tries):
    server = connect()
    server.verdict_on_recipient = verdict
    accounts.change_profile(world.annotator, email="writer@example.org", daily_email=True)
    notify(world.project.pk, [world.annotator.pk], "comment", "/")
    seen = []
    for wait in (timedelta(hours=1), timedelta(days=1), timedelta()):
        mail.send_daily_emails()
        mail.send_daily_emails()
        seen.append(len(server.recipients))
        User.objects.update(daily_email_at=F("daily_email_at") - wait)
    assert seen == tries
