import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Item
from annotation.people import team
from review.pay.periods import close_period
from review.quality.gold import make_gold
from tests.markup import unwrapped

API = "/api/projects/dance"
PAGES = [
    "progress/",
    "progress/balance/",
    "progress/balance/?by=modality",
    "progress/people/",
    "countries/IN-hi/",
]


def india(world):
    rows = world.api(world.admin).get(f"{API}/progress/").json()["locales"]
    return next(row for row in rows if row["locale"] == "IN-hi")


def mixed_work(world):
    make_gold(world.analyst, world.submitted())
    world.approved(), world.approved(world.both, question_type="history"), world.approved(question_type="")
    world.submitted(), world.review("revise")
    world.submitted(), world.review("reject")
    world.submitted(), world.submitted(world.foreigner, world.egypt), world.draft()
    world.submitted(world.trainee())


def test_counts_leave_out_pilot_and_gold_and_every_number_opens_that_many_items(world):
    mixed_work(world)
    counts = {state: count for state, count in india(world)["states"].items() if count}
    assert counts == {"approved": 3, "changes_requested": 1, "rejected": 1, "in_review": 1, "draft": 1}
    page, api, opened = world.browser(world.admin), world.api(world.admin), {}
    for path in PAGES:
        links = re.findall(
            r'href="/p/dance/items/(\?[^"]+)">(.*?)</a>', unwrapped(page.get(f"/p/dance/{path}").text)
        )
        assert len(links) > 3
        for query, label in links:
            opened[html.unescape(query)] = int(re.search(r"\d+", re.sub(r"<[^>]+>", "", label))[0])
    assert {query: api.get(f"{API}/items/{query}").json()["count"] for query in opened} == opened


def test_pace_counts_recent_reviews_and_projects_the_finish(world):
    old, imported, *_recent = (world.approved() for _ in range(6))
    Item.objects.filter(pk=old.pk).update(state_since=timezone.now() - timedelta(days=40))
    Item.objects.filter(pk=imported.pk).update(imported_as_approved=True)
    row = india(world)
    assert (row["per_week"], row["remaining"]) == (1, 54)
    assert row["finish"] == str(timezone.now().date() + timedelta(weeks=54))


def test_the_bottleneck_names_the_queue_and_who_serves_it(world, monkeypatch):
    assert india(world)["bottleneck"] == "India: 60 more items are needed (2 annotators, not yet at work)"
    world.approved()
    oldest = world.submitted()
    world.submitted()
    team.set_member_status(world.admin, world.both.memberships.get(role="validator"), "suspended")
    moment = timezone.now() + timedelta(days=9, hours=1)
    monkeypatch.setattr(timezone, "now", lambda: moment)
    row = india(world)
    assert row["causes"][1]["message"] == "2 items wait for review (one validator, last active 9 days ago)"
    assert row["oldest_waiting"] == str(oldest)
    team.set_member_status(world.admin, world.validator.memberships.get(), "suspended")
    assert "2 items wait for review, and no validator may take them" in india(world)["bottleneck"]


@pytest.mark.parametrize(
    ("by", "thin"), [("question_type", ["history"]), ("modality", ["image"]), ("dance", [])]
)
def test_balance_marks_what_has_less_than_half_its_share(world, by, thin):
    for kind in ["rule"] * 5 + ["history"]:
        world.submitted(question_type=kind)
    egypt, spread = world.api(world.analyst).get(f"{API}/progress/balance/?by={by}").json()["locales"]
    assert [cell["term"] for cell in spread["cells"] if cell["under_represented"]] == thin
    assert not any(cell["under_represented"] for cell in egypt["cells"])


def test_nobody_but_an_overseer_learns_who_reviewed_what(world):
    world.approved()
    found = [
        world.api(user).get(f"{API}/items/?reviewer=dance-validator").json()["count"]
        for user in (world.analyst, world.annotator)
    ]
    assert found == [1, 0]


@pytest.mark.either_database
def test_the_number_of_queries_does_not_grow_with_countries_people_or_work(world):
    paths = [
        *PAGES,
        "pay/",
        "pay/ledger/",
        "pay/periods/",
        "notices/",
        "settings/audit/",
        f"people/{world.annotator.pk}/",
    ]
    page = world.browser(world.admin)

    def queries():
        close_period(world.admin, world.project)
        counts = {}
        for path in paths:
            with CaptureQueriesContext(connection) as made:
                assert page.get(f"/p/dance/{path}").status_code == 200
            counts[path] = len(made)
        return counts

    world.approved()
    # A process reads each currency's exponent once.
    page.get("/p/dance/pay/")
    few = queries()
    world.person("french", ["annotator", "validator"], world.add_locale("FR", "fr"))
    for _ in range(5):
        world.approved(world.both), world.approved()
    # The audit log now fills a page, and counts the rest.
    assert queries() == few | {"settings/audit/": few["settings/audit/"] + 1}
