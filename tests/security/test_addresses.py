"""Only web addresses become links, whichever door they come by."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.importing.lists import start_list
from annotation.jobs.running import finish_job
from annotation.models import Item, OnboardingPlan, Source
from tests.exports.making import imported, sourced
from tests.world import question

GOOD = "https://example.org/kathak"
BAD = [
    "javascript:alert(1)",
    " JaVaScRiPt://example.org/%0Aalert(1)",
    "java\tscript:alert(1)",
    "data:text/html,<i>",
    "vbscript:x",
    "file:///a",
    "//example.org/",
    f"{GOOD}\njavascript:x",
]
API = "/api/projects/dance"


def new_by_page(world, url, passage):
    body = {"locale": world.india.pk, "kind": "other", "passage": passage, "url": url}
    world.browser(world.annotator).post("/p/dance/sources/new/", body)


def new_by_api(world, url, passage):
    world.api(world.annotator).post(f"{API}/sources/", {"locale": "IN-hi", "passage": passage, "url": url})


def changed_by_page(world, url, passage):
    page = f"/sources/{world.source(passage=passage).public_id}/"
    world.browser(world.annotator).post(page, {"action": "details", "kind": "other", "url": url})


def changed_by_api(world, url, passage):
    world.api(world.annotator).patch(f"/api/sources/{world.source(passage=passage).public_id}/", {"url": url})


def inside_an_item(world, url, passage):
    world.api(world.annotator).post(f"{API}/items/", question(source={"passage": passage, "url": url}))


def in_a_question_file(world, url, passage):
    imported(world, [{"source": sourced(0, passage=passage, url=url)}])


def in_a_list_of_sources(world, url, passage):
    csv.writer(table := io.StringIO()).writerows([("passage", "url"), (passage, url)])
    file = SimpleUploadedFile("sources.csv", table.getvalue().encode())
    finish_job(start_list(world.admin, world.project, "sources", [file], world.india))


@pytest.mark.parametrize(
    "door",
    [
        *(new_by_page, new_by_api, changed_by_page, changed_by_api),
        *(inside_an_item, in_a_question_file, in_a_list_of_sources),
    ],
)
@pytest.mark.either_database
def test_a_source_keeps_only_a_web_address(world, door):
    for number, url in enumerate([*BAD, GOOD]):
        door(world, url, f"Passage {number}.")
    assert list(Source.objects.exclude(url="").values_list("url", flat=True)) == [GOOD]


def test_an_import_leaves_out_a_script_address_and_says_so(world):
    sources = [sourced(0, passage=f"Passage {n}.", url=url, credit="A book") for n, url in enumerate(BAD[:5])]
    imported(world, [{"source": source} for source in sources])
    assert list(Source.objects.values_list("url", "credit")) == [("", "A book")] * 5
    told = [[each["code"] for each in item.draft.file_findings] for item in Item.objects.all()]
    assert told == [["address-refused"]] * 5


def test_a_workshops_recording_is_only_a_web_address(world):
    client = world.api(world.admin)
    replies = [client.patch(f"{API}/onboarding/plan/", {"recording_url": url}) for url in [GOOD, *BAD]]
    assert [reply.status_code for reply in replies] == [200] + [400] * len(BAD)
    assert OnboardingPlan.objects.get().recording_url == GOOD
