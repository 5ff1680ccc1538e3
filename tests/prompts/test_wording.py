"""People read "question" in a multiple-choice project, and never in one of open prompts."""

import re
from pathlib import Path

import pytest

from annotation.activity import mail
from annotation.activity.notices import notify
from annotation.core.phrases import PHRASES
from annotation.models import Notice
from annotation.people import accounts
from tests.prompts.crawling import crawl
from tests.world import World

QUESTION = re.compile(r"(?i).{0,40}\bquestions?\b.{0,40}")


def notify_of_everything(world):
    for kind in Notice.Kind:
        notify(world.project.pk, [world.annotator.pk], kind, "/")


@pytest.mark.either_database
def test_no_page_of_a_writer_or_a_validator_calls_a_prompt_a_question(world):
    world.submitted()
    world.review("revise", note="Name the occasion.")
    world.approved()
    world.draft()
    world.submitted()
    notify_of_everything(world)
    pages = [
        page
        for person in (world.annotator, world.validator)
        for page in crawl(world.browser(person), "/p/manners/", "/p/manners/notices/")
    ]
    pages.append(next(crawl(world.browser(world.validator), "/p/manners/review/validation/")))
    assert [(url, *found) for url, text in pages if (found := QUESTION.findall(text))] == []
    read = " ".join(text for _url, text in pages)
    for words in ("Write a prompt", "4 prompts", "1 prompt waits for you.", "A prompt of yours was rejected"):
        assert words in read


def test_mail_and_the_api_word_each_notice_for_its_own_project(world, settings, mailoutbox):
    settings.SENDS_MAIL = True
    accounts.change_profile(world.annotator, email="writer@example.org", daily_email=True)
    accounts.choose_language(world.annotator, "en")
    notify_of_everything(world)
    notify(World().project.pk, [world.annotator.pk], "rejected", "/")
    mail.send_daily_emails()
    assert "Manners: A prompt of yours was rejected" in mailoutbox[0].body
    assert QUESTION.findall(mailoutbox[0].body) == ["Dance: A question of yours was rejected"]
    listed = world.api(world.annotator).get("/api/projects/manners/notices/").text
    assert ("A prompt has a new comment" in listed, QUESTION.findall(listed)) == (True, [])


def test_the_main_screens_of_a_multiple_choice_project_say_question(db):
    dance = World()
    dance.submitted()
    listed = dance.browser(dance.annotator).get("/p/dance/items/").text
    assert [words for words in ("Questions", "Write a question", "1 question") if words not in listed] == []
    assert "Review the next question" in dance.browser(dance.validator).get("/p/dance/").text


def test_every_phrase_that_a_template_names_exists(settings):
    """A template shows nothing for a name that is misspelt."""
    templates = Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")
    named = {name for path in templates for name in re.findall(r"\bphrases\.(\w+)", path.read_text())}
    assert named
    assert all(named <= phrases.keys() for phrases in PHRASES.values())
