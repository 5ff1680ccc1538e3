"""Who reads which language, and what never changes with it."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.activity import mail
from annotation.activity.announcements import send_announcement
from annotation.activity.notices import notify
from annotation.core.catalogues import speaking
from annotation.importing import batches
from annotation.importing.undoing import undo_batch
from annotation.items.drafts import save_draft
from annotation.jobs.running import finish_job
from annotation.people import accounts, team
from tests.languages.pseudo import TAG, pseudo
from tests.matrix.scene import CSV

PASSWORD = "bells on both ankles"


def language_of(reply):
    return re.search(r'<html lang="([^"]+)"', reply.text)[1]


def invite(world, locale, role="annotator", **details):
    added = team.add_member(world.admin, world.project, username="new", role=role, locale=locale, **details)
    return added[0].user, added[1]


def reading(world, user, tag):
    accounts.choose_language(user, tag)
    return world.browser(user)


@pytest.mark.parametrize(
    ("accepted", "shown"),
    [
        ("si-LK,en;q=0.5", "si"),
        ("ko,en;q=0.2,th;q=0.8", "th"),
        ("en-GB,de;q=0.9", "en"),
        ("pt-PT", "pt-br"),
        ("zh-CN", "zh-hans"),
        ("zh-TW", "en"),
        ("de;q=0", "en"),
        ("*", "en"),
        ("../../x;;", "en"),
    ],
)
def test_a_visitor_gets_their_browsers_language(db, client, accepted, shown):
    assert language_of(client.get("/login/", headers={"Accept-Language": accepted})) == shown


def test_the_menu_names_each_language_in_its_own_script_and_says_who_wrote_it(world, client):
    for page in (client.get("/login/").text, world.browser(world.annotator).get("/account/language/").text):
        expected = ("አማርኛ", "العربية", "हिन्दी", "日本語", "Māori", "සිංහල", "ไทย", "中文", "model-written")
        assert [name for name in expected if name not in page] == []


def test_an_account_stays_english_until_its_owner_chooses(world):
    user, secret = invite(world, world.india)
    accounts.use_link(secret, PASSWORD)
    typed, german = {"username": "new", "password": PASSWORD}, {"Accept-Language": "de"}
    assert language_of(Client(headers=german).post("/login/", typed, follow=True)) == "en"
    reset = reverse("welcome", args=[accounts.issue_link(user)])
    assert language_of(Client(headers=german).get(reset)) == "en"
    Client(headers=german).post("/login/?language=th", typed)
    assert language_of(Client(headers=german).post("/login/", typed, follow=True)) == "th"


@pytest.mark.parametrize(("query", "kept"), [("", "ar"), ("?language=fr", "fr"), ("?language=xx", "ar")])
def test_an_invitation_opens_in_its_locales_language_which_then_stays(world, query, kept):
    link = reverse("welcome", args=[invite(world, world.egypt)[1]]) + query
    client = Client(headers={"Accept-Language": "de"})
    assert language_of(client.get(link)) == kept
    assert language_of(client.post(link, {"password": PASSWORD}, follow=True)) == kept


def test_english_is_one_tap_away_and_leads_back_to_the_page(world):
    client, here = reading(world, world.annotator, "ar"), "/p/dance/items/?state=draft"
    page = client.get(here).text
    assert '<html lang="ar" dir="rtl">' in page
    assert f'name="next" value="{here}"' in page and 'name="language" value="en"' in page
    reply = client.post("/account/language/", {"language": "en", "next": here}, follow=True)
    assert (reply.redirect_chain[0][0], language_of(reply)) == (here, "en")
    away = client.post("/account/language/", {"language": "de", "next": "//example.org/"})
    assert away["Location"] == "/"
    assert client.post("/account/language/", {"language": "xx"}).status_code == 400


def test_english_pages_files_and_the_api_do_not_change(world):
    world.submitted(question_en="What was tied in 1857?")
    urls = [
        *(reverse(name, args=["dance"]) for name in ("settings", "locales", "releases")),
        *(f"/api/projects/dance/{name}/" for name in ("items", "progress", "inbox", "missing")),
    ]

    def read(tag):
        client = reading(world, world.admin, tag)
        pages = [client.get(url, headers={"Accept-Language": tag}).text for url in urls]
        return [re.sub(r'csrfmiddlewaretoken" value="\w+', "", page) for page in pages]

    assert read(TAG) == read("ar") == read("en")


def test_a_refusal_is_in_the_readers_language_even_at_an_english_pages_address(world):
    client = reading(world, world.annotator, TAG)
    for url in ("/nowhere/", reverse("settings", args=["other"])):
        assert pseudo("Not found") in client.get(url).text
    assert pseudo("This needs the role of") in client.get(reverse("settings", args=["dance"])).text


def test_each_email_is_in_its_readers_language_whoever_caused_it(world, settings, mailoutbox):
    settings.SENDS_MAIL = True
    accounts.choose_language(world.annotator, TAG)
    accounts.choose_language(world.validator, "en")
    for user in (world.annotator, world.validator):
        accounts.change_profile(user, email=f"{user.username}@example.org", daily_email=True)
    secret = invite(world, world.add_locale("GE", TAG), email="new@example.org")[1]
    with speaking("de"):
        mail.send_links(world.project, {"new": secret})
        send_announcement(world.admin, world.project, text="१२३", locale=world.india)
        mail.send_announcements()
        notify(world.project.pk, [world.annotator.pk, world.validator.pk], "paid", "/")
        mail.send_daily_emails()
    assert {(each.to[0].split("@")[0], each.subject, each.body.split()[0]) for each in mailoutbox} == {
        ("dance-annotator", pseudo("1 new notices"), pseudo("Hello")),
        ("dance-annotator", pseudo("An announcement in ") + "Dance", pseudo("Hello")),
        ("dance-validator", "1 new notice", "Hello"),
        ("dance-validator", "An announcement in Dance", "Hello"),
        ("new", pseudo("Your link to ") + "Dance", pseudo("Hello")),
    }
    assert pseudo("Your statement was marked as paid") in str([each.body for each in mailoutbox])


def test_a_dismissed_warning_stays_dismissed_in_another_language(world):
    with speaking(TAG):
        item = world.draft(
            question_en="What was tied in 1857?", dismissals={"number-mismatch": "On purpose."}
        )
    stored = item.draft.findings
    for tag in ("de", "en"):
        with speaking(tag):
            item = save_draft(world.annotator, item, {"dance": f"Garba {tag}"})
        assert (item.draft.dismissals, item.draft.findings) == ({"number-mismatch": "On purpose."}, stored)


def test_what_is_stored_is_english_whoever_caused_it(world):
    files = [SimpleUploadedFile("1.csv", CSV), SimpleUploadedFile("2.doc", b"x")]
    with speaking(TAG):
        batch = batches.upload_batch(world.annotator, world.project, files)
        finish_job(batches.confirm_batch(world.annotator, batch).job)
        batch = undo_batch(world.annotator, batch)
    item = batch.items.get()
    assert "2.doc: Not read, because it is neither a table nor a picture." in batch.notes
    assert item.events.last().data["note"] == "Its import was undone."
    page = reading(world, world.annotator, TAG).get(reverse("item", args=[item.public_id]))
    assert pseudo("Its import was undone.") in page.text
