"""Notices, email and the audit log. Mail goes to Django's in-memory backend."""

import re
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.mail.backends.locmem import EmailBackend
from django.db.models import F
from django.utils import timezone

from annotation.activity import mail
from annotation.importing.lists import start_list
from annotation.items.history import add_comment
from annotation.jobs.queue import enqueue
from annotation.jobs.running import finish_job
from annotation.models import Job, User
from annotation.people import accounts
from nrityam import environment

API = "/api/projects/dance"
INVITED = {"username": "new", "name": "A & B", "email": "new@example.org", "role": "rater"}


@pytest.fixture
def mailing(settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://dance.example.org"
    return mailoutbox


def break_mail(monkeypatch):
    def refuse(self, messages):
        raise ConnectionRefusedError

    monkeypatch.setattr(EmailBackend, "send_messages", refuse)


def kinds(user):
    return list(user.notices.order_by("pk").values_list("kind", flat=True))


def returned(world):
    world.submitted()
    return world.review("revise")


def test_a_return_reaches_the_author_and_a_comment_everyone_else_in_the_thread(world):
    world.approved()
    item = returned(world)
    add_comment(world.validator, item, "Option C")
    add_comment(world.annotator, item, "Mended")
    assert (kinds(world.annotator), kinds(world.validator), kinds(world.admin)) == (
        ["returned", "comment"],
        ["comment"],
        [],
    )


def test_opening_a_notice_reads_it_and_nobody_reads_another_s(world):
    item = returned(world)
    notice = world.annotator.notices.get()
    assert world.browser(world.admin).post("/p/dance/notices/", {"open": notice.pk}).status_code == 404
    world.api(world.admin).patch(f"{API}/notices/", {"ids": [notice.pk]})
    page = world.browser(world.annotator)
    assert b" unread<" in page.get("/p/dance/").content
    assert page.post("/p/dance/notices/", {"open": notice.pk})["Location"] == f"/items/{item}/"
    assert b" unread<" not in page.get("/p/dance/").content


@pytest.mark.parametrize(
    ("content", "kind"), [(b"english,native\nbell,cloche\n", "job_done"), (b"a,b\n1,2\n", "job_failed")]
)
def test_a_finished_job_tells_whoever_started_it(world, content, kind):
    job = start_list(
        world.admin, world.project, "glossary", [SimpleUploadedFile("a.csv", content)], world.india
    )
    finish_job(job), finish_job(job)
    (notice,) = world.api(world.admin).get(f"{API}/notices/").json()["results"]
    assert (notice["kind"], notice["path"]) == (kind, f"/imports/lists/{job.pk}/")


def test_a_job_that_has_no_page_still_ends_with_a_notice(world):
    job = finish_job(enqueue(world.admin, world.project, "unknown"))
    assert (job.state, world.admin.notices.get().path) == ("failed", "/p/dance/")


def test_an_invitation_is_emailed_as_plain_text_and_its_link_works(world, mailing):
    world.configure(name="Dance\nBcc: x@example.org")
    assert world.api(world.admin).post(f"{API}/members/", INVITED).json()["emailed"]
    (message,) = mailing
    assert (message.recipients(), "A & B" in message.body, Job.objects.count()) == (
        ["new@example.org"],
        True,
        0,
    )
    secret = re.search(r"https://dance\.example\.org/welcome/(\S+)/", message.body)[1]
    assert accounts.use_link(secret, "a long new phrase").username == "new"


def test_invitations_from_a_file_are_emailed_to_those_with_an_address(world, mailing):
    table = b"username,email,role\na,a@example.org,rater\nb,,rater\n"
    outcome = start_list(world.admin, world.project, "people", [SimpleUploadedFile("a.csv", table)], None)
    assert ([message.to for message in mailing], list(outcome.secrets)) == ([["a@example.org"]], ["a", "b"])


def test_without_mail_nothing_is_sent_and_the_link_is_given(world, mailoutbox):
    added = world.api(world.admin).post(f"{API}/members/", INVITED).json()
    assert (added["emailed"], "/welcome/" in added["link"], mailoutbox) == (False, True, [])


def test_when_mail_fails_the_admin_is_told_and_still_gets_the_link(world, mailing, monkeypatch):
    break_mail(monkeypatch)
    content = world.browser(world.admin).post("/p/dance/people/", INVITED, follow=True).content
    assert b"could not be sent" in content and b"/welcome/" in content


def test_the_daily_email_is_opt_in_once_a_day_and_survives_a_failure(world, mailing, monkeypatch):
    accounts.change_profile(world.annotator, email="writer@example.org")
    first = returned(world)
    mail.send_daily_emails()
    assert not mailing
    world.api(world.annotator).patch("/api/me/", {"daily_email": True})
    with monkeypatch.context() as broken:
        break_mail(broken)
        mail.send_daily_emails()
    mail.send_daily_emails()
    assert not mailing
    User.objects.update(daily_email_at=F("daily_email_at") - timedelta(hours=1))
    mail.send_daily_emails()
    second = returned(world)
    mail.send_daily_emails()
    assert len(mailing) == 1
    User.objects.update(daily_email_at=timezone.now() - timedelta(days=1))
    mail.send_daily_emails()
    assert [re.findall(r"/items/(\w+)/", message.body) for message in mailing] == [
        [str(first)],
        [str(second)],
    ]


def test_the_mail_server_is_read_from_one_address(monkeypatch):
    monkeypatch.setenv("NRITYAM_EMAIL_URL", "smtp+tls://me%40example.org:p%2Fw@mail.example.org")
    monkeypatch.delenv("NRITYAM_URL", raising=False)
    with pytest.raises(ImproperlyConfigured, match="needs NRITYAM_URL"):
        environment.mail()
    monkeypatch.setenv("NRITYAM_URL", "https://dance.example.org")
    read = environment.mail()
    assert (read["user"], read["password"], read["port"]) == ("me@example.org", "p/w", 587)
    monkeypatch.setenv("NRITYAM_EMAIL_URL", "mail.example.org")
    with pytest.raises(ImproperlyConfigured, match="must be like"):
        environment.mail()


def test_the_audit_log_filters_by_person_action_item_and_day(world):
    item = world.approved()
    type(world)("other").approved()
    client, today = world.api(world.admin), timezone.now().date()

    def verbs(query):
        return [line["verb"] for line in client.get(f"{API}/audit/?{query}").json()["results"]]

    assert verbs("person=dance-annotator") == ["submitted", "created", "member_added"]
    assert verbs(f"item={item}") == ["verdict_approve", "submitted", "created"]
    assert verbs(f"verb=submitted&since={today}&until={today}") == ["submitted"]
    assert verbs(f"until={today - timedelta(days=1)}") == verbs(f"since={today + timedelta(days=1)}") == []
    assert verbs("until=9999-12-31&verb=created") == ["created"]
    assert b"user: dance-rater" in client.get(f"{API}/tables/audit.csv?verb=member_added").getvalue()
