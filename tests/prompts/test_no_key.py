"""What needs a key is absent from an open-prompt project's pages, and refused by its API."""

import html
import re
from urllib.parse import urljoin, urlsplit

import pytest

from annotation.nouns import Renaming
from review.quality.samples import Design, draw_sample
from tests.world import World

KEYED = re.compile(
    r"(?i)\b(questions?|options?|blind|gold|quiz|shortcuts?|baseline|raters?|right answer|dance|difficulty)\b"
)
# Besides tags: naming the other kind, and the heading over a release's settings.
UNREAD = re.compile(r"(?i)multiple-choice questions|<h2>Options</h2>|<[^>]*>")


def crawl(client, *starts):
    """One page of each route that links lead to, with its words."""
    routes, waiting = set(), list(starts)
    while waiting:
        url = waiting.pop()
        route = re.sub(r"/(\d+|[2-9b-z]{12})/", "/*/", urlsplit(url).path)
        if route in routes or not route.startswith(("/p/", "/items/", "/sources/", "/samples/", "/claims/")):
            continue
        routes.add(route)
        reply = client.get(url, follow=True)
        assert reply.status_code == 200, url
        if reply["Content-Type"].startswith("text/html"):
            yield url, UNREAD.sub(" ", reply.text)
            here = reply.request["PATH_INFO"]
            waiting += [
                urljoin(here, html.unescape(to)) for to in re.findall(r'<a\s[^>]*href="(.*?)"', reply.text)
            ]


@pytest.mark.either_database
def test_no_page_speaks_of_questions_or_of_what_needs_a_key(world):
    world.approved()
    world.draft()
    world.submitted()
    draw_sample(world.analyst, world.project, Design(size=1))
    world.person("admin", ["analyst"])
    claim = world.claim()
    trainee = world.trainee()
    pages = dict(crawl(world.browser(world.admin), "/p/manners/"))
    assert len(pages) > 30
    for person, url in ((world.validator, f"/claims/{claim.pk}/"), (trainee, "/p/manners/training/")):
        pages.update([next(crawl(world.browser(person), url))])
    found = [(url, *words) for url, text in pages.items() if (words := KEYED.findall(text))]
    assert not found, "\n".join(map(str, found))


def test_what_needs_a_key_is_refused_with_the_reason(world):
    item, trainee = world.approved(), world.trainee()
    api, project = world.api(world.admin), "/api/projects/manners"
    pages = world.browser(world.admin)
    refusals = [
        api.get(f"{project}/gold/"),
        api.post(f"/api/items/{item.public_id}/gold/"),
        api.post(f"/api/items/{item.public_id}/retire-gold/"),
        api.get(f"{project}/quality/shortcuts/"),
        *(api.get(f"{project}/quality/items/?measure={name}") for name in ("blind", "gold", "longest")),
        api.post(f"{project}/people/{trainee.pk}/quiz/restart/"),
        world.api(trainee).post(f"{project}/claims/", {"stage": "qualification"}, format="json"),
        pages.get("/p/manners/quality/gold/"),
        pages.get("/p/manners/quality/shortcuts/"),
        pages.get(f"/items/{item.public_id}/gold/"),
    ]
    settings = [
        api.post(f"{project}/members/", {"username": "someone", "role": "rater"}, format="json"),
        api.patch(f"{project}/", {"gold_percent": 10}, format="json"),
        api.patch(f"{project}/", {"option_count": 4}, format="json"),
        api.patch(f"{project}/onboarding/plan/", {"quiz_percent": 50}, format="json"),
    ]
    for status, replies in ((409, refusals), (400, settings)):
        for reply in replies:
            told = "only for multiple-choice questions" in reply.text
            assert (reply.status_code, told) == (status, True), reply.request["PATH_INFO"]
    shown = api.get(f"{project}/").json() | api.get(f"{project}/onboarding/plan/").json()
    assert not {"gold_percent", "option_count", "quiz_percent"} & shown.keys()
    queues = world.api(world.both).get(f"{project}/queues/").json()["queues"]
    assert "qualification" not in [queue["stage"] for queue in queues]


def test_the_noun_is_the_projects_own_and_users_text_is_left_alone(world):
    dance = World()
    world.draft(prompt_en="A question of manners?")
    ours = world.browser(world.annotator).get("/p/manners/items/").text
    assert ("Write a prompt" in ours, "A question of manners?" in ours) == (True, True)
    assert "Write a question" in dance.browser(dance.annotator).get("/p/dance/items/").text
    message = "Questions, not multiple-choice questions: %(question)s, `question`, question_en, a question."
    assert Renaming("prompt").gettext(message) == (
        "Prompts, not multiple-choice questions: %(question)s, `question`, question_en, a prompt."
    )
