"""What needs a key is absent from an open-prompt project's pages, and refused by its API."""

import re

import pytest

from exports.releases.publishing import publish_release
from review.quality.samples import Design, draw_sample
from tests.exports.making import built
from tests.prompts.crawling import crawl

KEYED = re.compile(
    r"(?i)\b(questions?|options?|blind|gold|quiz|shortcuts?|baseline|raters?|right answer|dance|difficulty)\b"
)


@pytest.mark.either_database
def test_no_page_speaks_of_questions_or_of_what_needs_a_key(world, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    world.approved()
    publish_release(world.admin, built(world), True)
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
