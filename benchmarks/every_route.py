"""Every route of tests/matrix as each role that may use it, and every command, in a project that has lived.

Each request is a first visit: the cache is emptied before it, and what it stores is rolled back. Times are
this process's CPU time on SQLite, and by the clock on PostgreSQL, whose work is another process's.
"""

import argparse
import cProfile
import json
import logging
import pstats
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks import harness, lived
from tests.installation import Installation

TARGET_MS, TENFOLD_TARGET_MS, LOCK_TARGET_MS = 300, 2000, 1000
# A visit that was this slow may have imported a library or compiled a template, and so is made again.
REPEAT_FROM_MS, REPEAT_UP_TO_MS = 150, 3000


class Visit(NamedTuple):
    ms: float
    queries: int
    kilobytes: int
    status: int
    locked_ms: float
    is_download: bool


@dataclass
class Statements:
    """Counts them, and times the longest transaction. Here each is a savepoint, so that it can be undone."""

    clock: Callable[[], float]
    made: int = 0
    longest: float = 0
    begun: list[float] = field(default_factory=list)

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        self.made += 1
        if sql.startswith("SAVEPOINT"):
            self.begun.append(self.clock())
        elif sql.startswith("RELEASE"):
            self.longest = max(self.longest, self.clock() - self.begun.pop())
        return execute(sql, *arguments)


def cases(wanted: str, roles: list[str]) -> Iterator[tuple[Any, str, str]]:
    from benchmarks.lived.requests import FILLED_IN
    from tests.matrix.scene import MEMBERS
    from tests.matrix.test_routes import ROUTES

    for route in [*ROUTES, *FILLED_IN]:
        for method in route.methods.split():
            if re.search(wanted, f"{method} {route.name}"):
                people = sorted(route.allowed & MEMBERS or route.allowed)
                yield from ((route, method, who) for who in people if not roles or who in roles)


def visit(
    scene: Any, route: Any, method: str, who: str, profile: cProfile.Profile | None
) -> tuple[str, Visit]:
    from django.core.cache import cache
    from django.db import connection
    from django.urls import reverse

    from tests.matrix.test_routes import undone

    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    count = Statements(clock)
    with undone():
        client = harness.signed_in(scene.people[who].username)
        client.raise_request_exception = False
        url, body = reverse(route.name, args=scene.arguments_of(route)), route.body(scene)
        cache.clear()
        began = clock()
        with connection.execute_wrapper(count), profile or connection.cursor():
            if method != "GET" and url.startswith("/api/"):
                reply = client.generic(method, url, json.dumps(body), "application/json")
            else:
                reply = getattr(client, method.lower())(url, body)
            size = sum(map(len, reply.streaming_content)) if reply.streaming else len(reply.content)
        ms = 1000 * (clock() - began)
    is_download = "attachment" in reply.headers.get("Content-Disposition", "")
    asked = " ".join(f"{name}={value}" for name, value in body.items())
    return f"{method} {url} {asked}"[:70], Visit(
        ms, count.made, size // 1000, reply.status_code, 1000 * count.longest, is_download
    )


def time_routes(board: harness.Scoreboard, options: argparse.Namespace, target: int) -> None:
    from django.core.signals import request_finished, request_started
    from django.db import close_old_connections

    from benchmarks.lived.scene import LivedScene

    logging.disable(logging.WARNING)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    scene, profile = LivedScene(), cProfile.Profile()
    visits: dict[str, dict[str, Visit]] = defaultdict(dict)
    for case in cases(options.routes, options.role):
        label, first = visit(scene, *case, None)
        repeats = REPEAT_FROM_MS < first.ms < REPEAT_UP_TO_MS
        visits[label][case[-1]] = min(first, visit(scene, *case, None)[1]) if repeats else first
        if options.profile:
            visit(scene, *case, profile)
    board.note("Requests, by route and role", sum(map(len, visits.values())), "")
    slowest = sorted((max((each, who) for who, each in by.items()), label) for label, by in visits.items())
    for rank, ((each, who), label) in enumerate(reversed(slowest)):
        if rank < options.top or each.ms > target or each.status >= 500:
            told = f"{label:<71}{who:<10}{each.status} {each.queries:>5} queries {each.kilobytes:>6} kB"
            # A download grows with the project, and holds nobody else up.
            if each.is_download:
                board.note(told, each.ms, "ms")
            else:
                board.at_most(told, each.ms, target if each.status < 500 else 0, "ms")
    locks = sorted((max(each.locked_ms for each in by.values()), label) for label, by in visits.items())
    for ms, label in reversed(locks[-5:]):
        board.at_most(f"Longest transaction of {label:<71}", ms, LOCK_TARGET_MS, "ms")
    if options.profile:
        pstats.Stats(profile).sort_stats("cumulative").print_stats(r"^(?!.*(site-packages|lib/python))", 45)


def commands(installation: Installation) -> dict[str, tuple[object, ...]]:
    """In an order in which each finds what it needs. Those that run until stopped are `server_load`'s."""
    folder, project = installation.folder.parent, ("--project", "demo")
    export, backup = folder / "export.jsonl", folder / "backup.zip"
    return {
        "upgrade": (),
        "demo": (),
        "endpoints": ("list",),
        "password_link": ("in-validator",),
        "export_items": (*project, "--output", export),
        "lint": (export,),
        "import_items": (export, *project, "--author", "demo-admin", "--dry-run"),
        "evaluate": (
            *project,
            "--release",
            lived.RELEASE,
            "--model",
            "baseline:first",
            "--output",
            folder / "run",
        ),
        "release": (*project, "--name", "timed", "--output", folder / "release"),
        "verify": (),
        "backup": (backup,),
        "restore": (backup,),
    }


def time_commands(board: harness.Scoreboard, installation: Installation, wanted: str) -> None:
    from benchmarks.release_speed import measured

    costs = {}
    for name, arguments in commands(installation).items():
        if re.search(wanted, name):
            place = harness.scratch_installation(demo=False) if name == "restore" else installation
            costs[name] = measured(place, name, *arguments)
    shutil.rmtree(installation.folder.parent / "release", ignore_errors=True)
    for name, cost in sorted(costs.items(), key=lambda pair: -pair[1].cpu):
        board.note(f"nrityam {name} ({cost.wall:.1f} s by the clock)", cost.cpu, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    lived.add_arguments(parser)
    parser.add_argument("--routes", help="only those whose method and name match, such as 'GET quality'")
    parser.add_argument("--commands", help="only those whose name matches")
    parser.add_argument("--role", action="append", default=[], help="only this person of the matrix")
    parser.add_argument("--top", type=int, default=25, help="how many to print besides the misses")
    parser.add_argument("--profile", action="store_true", help="then print where the routes' time went")
    options = parser.parse_args()
    if options.routes is None and options.commands is None:
        options.routes = options.commands = ""
    installation, board = lived.start_lived(options.scale, options.kept), harness.Scoreboard()
    from annotation.models import Item

    if options.routes is not None:
        is_large = Item.objects.count() > 2 * harness.PAPER_ITEMS
        time_routes(board, options, TENFOLD_TARGET_MS if is_large else TARGET_MS)
    if options.commands is not None:
        time_commands(board, installation, options.commands)
    board.finish()


if __name__ == "__main__":
    main()
