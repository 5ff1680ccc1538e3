"""Where the time of a claim, an answer, a verdict and a search goes, sampled in this process.

It runs on PostgreSQL when DATABASE_URL is set.
"""

import functools
import json
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from types import FrameType
from typing import Any

from benchmarks import harness, server_load

ROUNDS = 150
WARM_UP = 10
INTERVAL = 0.0005
# A sample counts for the innermost frame that lies in one of these.
LAYERS = {
    "database": ("/psycopg/", "/django/db/backends/", "/django/db/utils.py"),
    "ORM": ("/django/db/",),
    "templates": ("/django/template", "/django/forms/"),
}


@functools.cache
def layer_of_file(path: str) -> str:
    return next((name for name, folders in LAYERS.items() if any(each in path for each in folders)), "")


def layer(frame: FrameType | None) -> str:
    while frame:
        if name := layer_of_file(frame.f_code.co_filename):
            return name
        frame = frame.f_back
    return "the rest"


class Profile:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.statements = 0
        self.requests = 0

    def of(self, request: Callable[..., Any], *arguments: Any) -> Any:
        from django.db import connection

        self.last = time.perf_counter()
        signal.signal(signal.SIGALRM, self._sample)
        signal.setitimer(signal.ITIMER_REAL, INTERVAL)
        with connection.execute_wrapper(self._count):
            reply = request(*arguments)
        # With SIG_IGN, Python reports a signal that is already on its way as an error.
        signal.signal(signal.SIGALRM, lambda *_: None)
        assert reply.status_code < 300, reply.content
        self.requests += 1
        return reply

    def _sample(self, _signal: int, frame: FrameType | None) -> None:
        # By time and not by count, since signals wait while the database works.
        self.seconds[layer(frame)] += time.perf_counter() - self.last
        self.last = time.perf_counter()
        # One at a time, or a slow sample would be interrupted by the next.
        signal.setitimer(signal.ITIMER_REAL, INTERVAL)

    def _count(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self.statements += 1
        return execute(*arguments)

    def __str__(self) -> str:
        total = sum(self.seconds.values())
        shares = (f"{name} {self.seconds[name] / total:.0%}" for name in (*LAYERS, "the rest"))
        return f"{self.statements / self.requests:.0f} statements; {', '.join(shares)}"


def main() -> None:
    installation = harness.start_django()
    from django.test import Client

    server_load.fill_queue(installation, harness.PAPER_ITEMS)
    token = installation.logins["in-validator"]["token"]
    api = Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {token}"})
    pages = harness.signed_in(server_load.ADMIN)
    profiles = {step: Profile() for step in ("claim", "answer", "verdict", *server_load.SEARCHES)}

    def post(step: str, path: str, body: dict[str, Any]) -> Any:
        return profiles[step].of(api.post, f"/api/{path}", json.dumps(body), "application/json").json()

    for number, record in enumerate(harness.records(ROUNDS, server_load.QUEUE, seed=5)):
        if number == WARM_UP:
            profiles.update({step: Profile() for step in profiles})
        claim = post("claim", "projects/demo/claims/", {})["id"]
        post("answer", f"claims/{claim}/answer/", {"choice": 0})
        post("verdict", f"claims/{claim}/verdict/", {"decision": "approve", "note": "Checked."})
        for step, letters in server_load.SEARCHES.items():
            profiles[step].of(pages.get, f"/p/demo/items/?q={record.english.question[:letters]}")
    for step, profile in profiles.items():
        print(f"{step:<22}{profile}")


if __name__ == "__main__":
    main()
