import csv

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.urls import reverse

from annotation.activity.announcements import page_of, send_announcement
from annotation.activity.mail import send_announcements
from annotation.activity.mentions import mentioned
from annotation.items.history import add_comment
from annotation.models import Notice
from annotation.people import accounts


def told(kind):
    return sorted(Notice.objects.filter(kind=kind).values_list("user__username", flat=True))


def test_an_announcement_reaches_its_audience_once_and_opening_it_is_reading_it(world, lead):
    def send(**to):
        return send_announcement(lead, world.project, text="Meet <b>at</b> noon", **to)

    for beyond in ({}, {"locale": world.egypt}):
        with pytest.raises(PermissionDenied):
            send(**beyond)
    with pytest.raises(ValidationError, match="Nobody"):
        send(locale=world.india, role="rater")
    sent = send(locale=world.india, role="validator")
    assert send(locale=world.india, role="validator") == sent
    assert told("announcement") == ["dance-both", "dance-validator"]
    world.api(world.both).patch(reverse("api_notices", args=[world.slug]), {})
    page = world.browser(world.validator).get(page_of(sent)).text
    assert "Meet &lt;b&gt;" in page and "dance-both" not in page
    assert not Notice.objects.filter(read=False).exists()
    readers = world.api(lead).get(reverse("api_readers", args=[world.slug, sent.pk])).data["results"]
    assert [(each["user"], bool(each["read_at"])) for each in readers] == [
        ("dance-both", False),
        ("dance-validator", True),
    ]
    assert "Read by 1 of 2" in world.browser(lead).get(page_of(sent)).text


def test_a_lead_sees_only_their_own_people_among_the_readers(world, lead):
    sent = send_announcement(world.admin, world.project, text="Hello")
    pages = [world.browser(user).get(page_of(sent)).text for user in (world.admin, lead)]
    assert [("dance-both" in page, "dance-foreigner" in page) for page in pages] == [
        (True, True),
        (True, False),
    ]


def test_it_is_emailed_once_and_only_if_mail_was_set_up_when_it_was_sent(world, settings, mailoutbox):
    accounts.change_profile(world.both, email="both@example.org")
    send_announcement(world.admin, world.project, text="Old news")
    settings.SENDS_MAIL = True
    sent = send_announcement(world.admin, world.project, text="Tea & ढोल")
    send_announcements()
    send_announcements()
    [mail] = mailoutbox
    assert mail.to == ["both@example.org"] and "Tea & ढोल" in mail.body and page_of(sent) in mail.body


def test_a_mention_tells_only_those_who_may_read_the_item(world, lead, blind_lead):
    item = world.submitted()
    world.answered()
    names = "@Dance-Lead, @dance-blind-lead @dance-both @dance-foreigner"
    names += " @nobody me@dance-admin (@dance-validator.)"
    add_comment(world.analyst, item, f"{names} @dance-annotator @dance-analyst")
    assert told("mentioned") == ["dance-annotator", "dance-lead", "dance-validator"]
    assert told("comment") == []


def test_a_mention_needs_no_spaces_and_may_be_the_name_that_pages_show(world, lead):
    item = world.submitted()
    accounts.change_profile(lead, name="भारत Lead")
    accounts.change_profile(world.admin, name="भारत")
    for text, named in [
        ("请＠dance-lead看看", {lead}),
        ("@भारत  lead, देखिए", {lead}),
        ("@भारत।", {world.admin}),
        ("@dance-leader @dance-lead-2 @dance-lead.org", set()),
    ]:
        assert mentioned(item, text) == {each.pk for each in named}, text


def test_pending_links_are_downloaded_at_once_and_a_second_click_gives_the_same(world, lead):
    def download(user):
        reply = world.browser(user).post(reverse("invitations", args=[world.slug]), {"seed": "one page"})
        return {
            row["username"]: row for row in csv.DictReader(reply.content.decode("utf-8-sig").splitlines())
        }

    accounts.use_link(accounts.issue_link(world.both), "a long enough phrase")
    rows = download(lead)
    assert list(rows) == ["dance-annotator", "dance-validator"] and download(lead) == rows
    assert world.browser(world.admin).get(rows["dance-validator"]["link"]).status_code == 200
    made = world.api(world.admin).post(reverse("api_invitations", args=[world.slug])).data["links"]
    assert {"dance-foreigner", "dance-lead"} <= {each["username"] for each in made}
    assert world.browser(world.admin).get(rows["dance-validator"]["link"]).status_code == 404
