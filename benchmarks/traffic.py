"""People at work, as a server sees them: each on a connection of their own, over loopback."""

import gzip
import http.client
import json
import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

STEPS = ("claim", "answer", "verdict")


class Stopped(Exception):
    pass


class Person:
    """Keeps the time of each request in ms, the items taken and those finished, and every failure."""

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip", **headers}
        self.times: dict[str, list[float]] = defaultdict(list)
        self.claimed: list[str] = []
        self.items: list[str] = []
        self.failures: list[str] = []

    def ask(self, step: str, path: str, body: dict[str, Any] | None = None) -> bytes:
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        start = time.perf_counter()
        self.connection.request(method, path, data, self.headers)
        reply = self.connection.getresponse()
        content = reply.read()
        self.times[step].append(1000 * (time.perf_counter() - start))
        if reply.status != (204 if step == "empty" else 200):
            raise RuntimeError(f"{path} gave {reply.status}")
        return gzip.decompress(content) if reply.getheader("Content-Encoding") == "gzip" else content

    def validate(self, think: Callable[[], object] = lambda: None) -> None:
        think()
        claim = json.loads(self.ask("claim", "/api/projects/demo/claims/", {}))
        self.claimed.append(claim["item"])
        think()
        has_options = claim.get("options") or claim.get("options_en")
        self.ask(
            "answer",
            f"/api/claims/{claim['id']}/answer/",
            {"choice": 0} if has_options else {"text": "A drum"},
        )
        think()
        self.ask(
            "verdict", f"/api/claims/{claim['id']}/verdict/", {"decision": "approve", "note": "Checked."}
        )
        self.items.append(claim["item"])


def with_token(url: str, token: str) -> Person:
    return Person(url, {"Authorization": f"Token {token}"})


def crowd(people: Sequence[Person], meanwhile: Callable[[], object], pause: tuple[float, float]) -> float:
    """Everyone validates until `meanwhile` returns, pausing before each step. Gives the seconds taken."""
    stop = threading.Event()

    def work(person: Person, chance: random.Random) -> None:
        def think() -> None:
            # Whatever would be asked after the end would meet an idle server.
            if stop.wait(chance.uniform(*pause)):
                raise Stopped

        while not stop.is_set():
            try:
                person.validate(think)
            except Stopped:
                return
            except Exception as error:
                person.failures.append(repr(error))
                person.connection.close()

    threads = [threading.Thread(target=work, args=(each, random.Random(n))) for n, each in enumerate(people)]
    start = time.perf_counter()
    for thread in threads:
        thread.start()
    try:
        meanwhile()
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    return time.perf_counter() - start


def percentile(people: Sequence[Person], percent: int, steps: Sequence[str] = STEPS) -> float:
    times = sorted(ms for person in people for step in steps for ms in person.times[step])
    return times[min(len(times) * percent // 100, len(times) - 1)]
