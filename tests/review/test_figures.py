import html
import re
from datetime import timedelta

import krippendorff
import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.items.sending import submit_item
from review.models import Claim
from review.reviewing.verdicts import record_verdict
from review.templatetags.quality import percent

QUALITY = "/api/projects/dance/quality/"
PAIRS = [("approve", "approve")] * 3 + [("revise", "revise")] * 2 + [("approve", "revise")]


@pytest.fixture
def reviewed(world):
    world.configure(quorum=2)
    for first, second in PAIRS:
        world.submitted()
        world.review(first)
        claim = world.answered(world.both, right=second == "approve")
        record_verdict(world.both, claim, second, defects=[] if second == "approve" else ["wrong-key"])
    return world


def counts(share):
    return share["count"], share["n"]


def test_the_figures_equal_a_count_by_hand(reviewed):
    world = reviewed
    submit_item(world.admin, world.project.items.filter(state="changes_requested").first())
    world.review()
    Claim.objects.filter(user=world.both).update(created_at=F("created_at") - timedelta(seconds=60))
    report = world.api(world.analyst).get(QUALITY).json()
    overall = report["overall"]
    assert counts(overall["blind_agreement"]) == (9, 12)
    # The disputed item has missed its first pass, whatever an analyst decides.
    assert counts(overall["first_pass"]) == (3, 6)
    # Observed 5/6, and expected (4 * 3 + 2 * 3) / 36.
    assert overall["kappa"]["value"] == pytest.approx(2 / 3)
    table = [[int(pair[side] == "approve") for pair in PAIRS] for side in (0, 1)]
    assert overall["alpha"]["value"] == pytest.approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )
    assert counts(overall["defects"]["wrong-key"]) == (3, 13)
    assert report["by_locale"]["IN-hi"] == overall
    assert report["by_locale"]["EG-ar"]["kappa"]["value"] is None
    people = report["by_validator"]
    assert counts(people["dance-both"]["blind_agreement"]) == (3, 6)
    assert (people["dance-validator"]["too_fast"], people["dance-both"]["too_fast"]) == (True, False)
    assert counts(report["by_author"]["dance-annotator"]["first_pass"]) == (3, 6)
    assert [counts(people[f"dance-{name}"]["first_pass"]) for name in ("validator", "both")] == [
        (4, 6),
        (3, 6),
    ]


def test_every_number_opens_its_items(reviewed):
    client = reviewed.browser(reviewed.analyst)
    for path in ("", "people/", "shortcuts/", "shortcuts/?group=author&language=english"):
        page = client.get(f"/p/dance/quality/{path}").content.decode()
        links = set(re.findall(r'href="(/p/dance/quality/items/[^"]+)"', page))
        assert links
        for link in links:
            empty = b"No item is behind" in client.get(html.unescape(link)).content
            assert empty == bool(re.search("key-[ACD]|overlap", link)), link
    missed = client.get(f"{QUALITY}items/?measure=blind&group=validator&code=dance-both").json()["results"]
    assert [row["went_well"] for row in missed] == [False] * 3 + [True] * 3
    keys = client.get(f"{QUALITY}shortcuts/").json()["overall"]["key_positions"][0]["positions"]
    assert [counts(share) for share in keys] == [(0, 3), (3, 3), (0, 3), (0, 3)]


def test_the_quality_pages_take_no_more_queries_as_reviews_grow(world):
    client, totals = world.browser(world.analyst), []
    for count in (1, 6):
        for _ in range(count):
            world.approved()
        with CaptureQueriesContext(connection) as queries:
            for path in ("", "people/", "shortcuts/", "items/?measure=blind"):
                assert client.get(f"/p/dance/quality/{path}").status_code == 200
        totals.append(len(queries))
    assert totals[0] == totals[1]


def test_a_rare_defect_is_not_rounded_away():
    shares = (0, 1 / 9260, 0.004, 0.01, 0.5, 0.996, 1)
    assert [percent(share) for share in shares] == ["0%", "0.01%", "0.4%", "1%", "50%", "99.6%", "100%"]
