"""The progress and pay pages, at the paper's size and at ten times that.

The rows are written in bulk, as a finished project would hold them: each item has its events, and each
reviewed one its work and ledger entries, of which four in five are on statements.
"""

import argparse
import random
from datetime import timedelta
from typing import Any

from benchmarks.harness import (
    PAPER_ITEMS,
    TAGS,
    Scoreboard,
    empty_view_ms,
    median_ms,
    signed_in,
    start_django,
    timed,
)

TARGETS = {PAPER_ITEMS: 150, 10 * PAPER_ITEMS: 600}
STATES = ["approved"] * 15 + ["in_review", "in_review", "draft", "changes_requested", "rejected"]
DAYS = 120
PAGES = [
    "",
    "progress/",
    "progress/balance/?by=aspect",
    "progress/balance/?by=dance",
    "progress/people/",
    "countries/IN-hi/",
    "pay/",
    "pay/periods/",
    "pay/ledger/",
]


def add_items(project: Any, count: int, chance: random.Random) -> None:
    from django.utils import timezone

    from annotation.models import Event, Item
    from review.models import LedgerEntry, Work

    people = {
        membership.user.username: membership.user_id
        for membership in project.memberships.select_related("user")
    }
    locales, now = list(project.locales.all()), timezone.now()

    def item() -> Item:
        locale = chance.choice(locales)
        tags = {axis: chance.choice(codes) for axis, codes in TAGS.items()}
        return Item(
            project=project,
            locale=locale,
            author_id=people[f"{locale.country.lower()}-annotator-{chance.choice('12')}"],
            state=chance.choice(STATES),
            state_since=now - timedelta(days=chance.uniform(0, DAYS)),
            has_image=chance.random() < 0.45,
            tags=tags | {"dance": f"Dance {locale.country} {chance.choice('ABC')}"},
        )

    events, work = [], []
    for each in Item.objects.bulk_create([item() for _ in range(count)]):
        validator = people[f"{each.locale.country.lower()}-validator"]
        about = {"project_id": project.pk, "item_id": each.pk}
        events.append(Event(actor_id=each.author_id, verb="created", **about))
        done = [("validation", validator)] * (each.state not in ("draft", "in_review"))
        for activity, user_id in done + [("authoring", each.author_id)] * (each.state == "approved"):
            events.append(Event(actor_id=user_id, verb="submitted", **about))
            key = f"{activity}:{each.pk}"
            work.append(Work(key=key, user_id=user_id, activity=activity, done_at=each.state_since, **about))
    Event.objects.bulk_create(events)
    same = ("key", "project_id", "item_id", "user_id", "activity")
    LedgerEntry.objects.bulk_create(
        LedgerEntry(
            work_id=each.pk,
            amount=chance.choice([10, 20, 35, 50]),
            currency="USD",
            created_at=each.done_at,
            **{name: getattr(each, name) for name in same},
        )
        for each in Work.objects.bulk_create(work)
    )


def measure(board: Scoreboard, size: int, queries: dict[str, int]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from annotation.models import User

    writer = User.objects.get(username="in-annotator-1")
    admin, own = signed_in("demo-admin"), signed_in(writer.username)
    visits = [
        *((admin, path, path or "the inbox") for path in PAGES),
        (admin, f"people/{writer.pk}/", "a person"),
        (own, "pay/", "own pay"),
    ]
    for client, path, label in visits:

        def visit(client: Any = client, path: str = path) -> None:
            assert client.get(f"/p/demo/{path}").status_code == 200

        timing = median_ms(visit, 7)
        board.at_most(f"{size:,} items: {label} (CPU {timing.cpu:.0f})", timing.wall, TARGETS[size], "ms")
        with CaptureQueriesContext(connection) as made:
            visit()
        if label in queries:
            board.at_most(f"{size:,} items: {label}, queries", len(made), queries[label], "")
        queries[label] = len(made)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="only the paper's size")
    sizes = [PAPER_ITEMS] if parser.parse_args().small else list(TARGETS)
    start_django()
    from django.db import connection, transaction
    from django.utils import timezone

    from annotation.models import Project, User
    from review.pay.periods import close_period

    project, admin = Project.objects.get(slug="demo"), User.objects.get(username="demo-admin")
    board, chance = Scoreboard(), random.Random(0)
    board.compare_with(empty_view_ms())
    queries: dict[str, int] = {}
    for size in sizes:
        while missing := size - project.items.count():
            with transaction.atomic():
                add_items(project, min(missing, 5000), chance)
        day = timezone.now().date() - timedelta(days=DAYS // 5)
        before = project.ledger.filter(stated=None).count()
        closing = timed(lambda day=day: close_period(admin, project, last_day=day))  # type: ignore[misc]
        board.note(
            f"Closing a period of {before - project.ledger.filter(stated=None).count():,} entries",
            closing.wall,
            "s",
        )
        if connection.vendor == "postgresql":
            # As autovacuum would have done, had the rows come over months.
            connection.cursor().execute("VACUUM ANALYZE")
        measure(board, size, queries)
    board.finish()


if __name__ == "__main__":
    main()
