"""A release's pages, with everything that they can show."""

import pytest
from django.test import Client
from django.urls import reverse

from annotation.models import Event
from annotation.people import accounts
from evaluation.models import LeaderboardRow, Run
from exports.errata.entries import report_erratum
from exports.releases.publishing import end_hidden_test, publish_release
from exports.takedowns.taking_down import take_down
from tests.exports.making import built, finish_jobs, imported
from tests.languages.pseudo import TAG, pseudo
from tests.languages.reading import english_on, reader
from tests.world import sign_in

PAGE, PUBLIC_PAGE = "/p/dance/releases/v1/", "/releases/dance/v1/"


@pytest.fixture
def release(world):
    imported(world, 4)
    return built(world, withhold_keys=True, dev_percent=25, filters={"modality": "text"})


def test_a_published_release_shows_no_english(world, release):
    publish_release(world.admin, release, True)
    end_hidden_test(world.admin, release)
    faulty, removed = (row.item.public_id for row in release.held()[:2])
    report_erratum(world.admin, release, faulty, ["duplicate"])
    take_down(world.admin, world.project, "question", removed, "आदेश")
    finish_jobs(world)
    scope = {"languages": ["native", "en"], "shots": 5}
    run = Run.objects.create(release=release, label="मॉडल", scope=scope, state="done", created_by=world.admin)
    total = {"n": 200, "chance": 0.25, "accuracy": 0.615, "low": 0.545, "high": 0.68, "rounded_to": 0.005}
    LeaderboardRow.objects.create(run=run, totals={"text": total | {"unmatched": 3}})
    rater, visitor = reader(world.rater), reader(None)
    pages = [rater(reverse("releases", args=["dance"]), TAG), rater(PAGE, TAG), visitor(PUBLIC_PAGE, TAG)]
    assert english_on(*pages) == set()
    for words in ("An item's text was taken down", "Its hidden test was ended", "Content hash", "-shot"):
        assert pseudo(words).replace("'", "&#x27;") in pages[-1]
    assert "<strong>61,5</strong>" in visitor(PUBLIC_PAGE, "de")


def test_an_admin_has_the_whole_page_in_english_and_stores_english(world, release):
    accounts.choose_language(world.admin, TAG)
    sign_in(client := Client(), world.admin)
    report = {"item": release.held()[0].item.public_id, "defects": ["duplicate"]}
    page = client.post(PAGE, report, follow=True).text
    assert '<html lang="en"' in page
    assert "The erratum is listed" in page
    assert pseudo("Errata") not in page
    assert "Reported in the release v1." in str(list(Event.objects.values_list("data")))
