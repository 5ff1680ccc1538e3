"""Emails, in plain text: one-time links, announcements, and the daily list of unread notices."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from enum import Enum, auto
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from annotation.activity.announcements import page_of
from annotation.core.catalogues import speaking
from annotation.models import Announcement, Notice, Project, Recipient, User
from annotation.people import accounts

MOST_NOTICES = 50
DAY, TRY_AGAIN_AFTER = timedelta(days=1), timedelta(hours=1)

logger = logging.getLogger(__name__)


class Fate(Enum):
    SENT = auto()
    # For good: the same message would be refused again.
    REFUSED = auto()
    DELAYED = auto()


def send_links(project: Project, secrets: Mapping[str, str]) -> list[str]:
    """Mail each username's link, and return those that went. Never a job, whose row would hold the secret."""
    if not settings.SENDS_MAIL:
        return []
    subject = _("Your link to %(project)s")
    messages = {
        user.username: _message(
            user,
            subject,
            "mail/link.txt",
            project=project,
            path=reverse("welcome", args=[secrets[user.username]]),
            days=accounts.LINK_DAYS,
        )
        for user in User.objects.filter(username__in=list(secrets)).exclude(email="").order_by("pk")
    }
    return [username for username, fate in _send(messages).items() if fate is Fate.SENT]


def send_announcements() -> None:
    """A chore, so that a slow mail server holds up no page. What is delayed is tried again at the next."""
    if not settings.SENDS_MAIL:
        return
    due = Recipient.objects.filter(mail_due=True).exclude(user__email="")
    for announcement in list(Announcement.objects.filter(pk__in=due.values("announcement")).order_by("pk")):
        waiting = list(due.filter(announcement=announcement).select_related("user"))
        # Of two workers, only one changes each row.
        people = [
            each.user
            for each in waiting
            if announcement.recipients.filter(pk=each.pk, mail_due=True).update(mail_due=False)
        ]
        subject = _("An announcement in %(project)s")
        told = {"announcement": announcement, "project": announcement.project, "path": page_of(announcement)}
        fates = _send(
            {user.username: _message(user, subject, "mail/announcement.txt", **told) for user in people}
        )
        delayed = [user for user in people if fates[user.username] is Fate.DELAYED]
        announcement.recipients.filter(user__in=delayed).update(mail_due=True)


def send_daily_emails() -> None:
    """At most one a day for each person who asked, and only with something new in it."""
    if not settings.SENDS_MAIL:
        return
    now = timezone.now()
    due = User.objects.filter(Q(daily_email_at=None) | Q(daily_email_at__lte=now - DAY))
    fresh = Notice.objects.filter(read=False, mailed=False)
    for user in due.filter(daily_email=True, is_active=True, pk__in=fresh.values("user")).exclude(email=""):
        news = list(fresh.filter(user=user).select_related("project", "job").order_by("pk"))
        # Of two workers, only one moves the time on.
        if not news or not due.filter(pk=user.pk).update(daily_email_at=now):
            continue
        subject = ngettext_lazy("%(n)d new notice", "%(n)d new notices", "n")
        listed = {
            "n": len(news),
            "notices": news[:MOST_NOTICES],
            "more": len(news[MOST_NOTICES:]),
        }
        fates = _send({user.username: _message(user, subject, "mail/notices.txt", **listed)})
        if fates[user.username] is Fate.DELAYED:
            User.objects.filter(pk=user.pk).update(daily_email_at=now - DAY + TRY_AGAIN_AFTER)
        else:
            fresh.filter(user=user, pk__lte=news[-1].pk).update(mailed=True)


def _message(user: User, subject: StrOrPromise, template: str, **context: object) -> EmailMessage:
    """In the reader's language, whoever caused it. `context` also fills in the subject."""
    with speaking(accounts.preferred_language(user)):
        title = subject % context
        body = render_to_string(template, {"person": user, "site": settings.PUBLIC_URL, **context})
    # A line break in a project's name must not start a header.
    return EmailMessage(" ".join(title.split()), body, to=[user.email])


def _send(messages: Mapping[str, EmailMessage]) -> dict[str, Fate]:
    fates = dict.fromkeys(messages, Fate.DELAYED)
    if not messages:
        return fates
    try:
        with get_connection() as server:
            for username, message in messages.items():
                fates[username] = _deliver(server, message)
    except UnicodeError:
        logger.warning("Mail could not be sent: the mail server's user and password must be ASCII")
    except OSError as error:
        logger.warning("Mail could not be sent: %s: %s", type(error).__name__, error)
    return fates


def _deliver(server: BaseEmailBackend, message: EmailMessage) -> Fate:
    try:
        server.send_messages([message])
    except SMTPRecipientsRefused as error:
        code = min(code for code, _said in error.recipients.values())
    except SMTPDataError as error:
        code = error.smtp_code
    except ValueError:
        logger.warning("An email's address cannot be used")
        return Fate.REFUSED
    else:
        return Fate.SENT
    logger.warning("The mail server refused an email with code %s", code)
    return Fate.REFUSED if code >= 500 else Fate.DELAYED
