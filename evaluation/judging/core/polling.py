"""Asking judges about a file's replies. Each answer goes to a journal at once, so none is asked twice."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evaluation.protocol import CapReached, Limits, send
from evaluation.providers import Prompt, Provider, Reply, RetryLater

MOST_WAITS = 6


class Journal:
    """Judges' answers by request. An error is kept only in memory, so the next call asks again."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.path = path
        self.replies: dict[str, Reply] = {}
        content = b"" if fresh or not path.exists() else path.read_bytes()
        # A kill can leave half a line, which the next one must not be joined to.
        whole = content[: content.rfind(b"\n") + 1]
        for line in whole.splitlines():
            with suppress(ValueError, LookupError, TypeError):
                entry = json.loads(line)
                self.replies[entry["request"]] = Reply(
                    str(entry["text"]), refused=entry["refused"], truncated=entry.get("cut_off", False)
                )
        path.touch()
        os.truncate(path, len(whole))

    def add(self, request: str, reply: Reply) -> None:
        self.replies[request] = reply
        if not reply.error:
            entry = {
                "request": request,
                "text": reply.text,
                "refused": reply.refused,
                "cut_off": reply.truncated,
            }
            with self.path.open("a", encoding="ascii") as file:
                file.write(json.dumps(entry) + "\n")


def request_name(*parts: object) -> str:
    """A changed reply, picture or judge makes another request."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Poll:
    journal: Journal
    concurrency: int
    # For each judge.
    max_requests: int | None
    longest_wait: float
    answered: Callable[[], None]
    say: Callable[[str], None]

    def ask(self, provider: Provider, prompts: Mapping[str, Prompt]) -> None:
        """Raises a `Failure` if this judge cannot finish."""
        left, waits = self.max_requests, 0
        while pending := {name: each for name, each in prompts.items() if name not in self.journal.replies}:
            asking = send(provider, pending, Limits(self.concurrency, left))
            try:
                for name, reply in asking:
                    self.journal.add(name, reply)
                    self.answered()
                    waits = 0
            except CapReached:
                raise CapReached(f"The cap of {self.max_requests} requests was reached.") from None
            except RetryLater as failure:
                waits += 1
                if failure.seconds > self.longest_wait or waits > MOST_WAITS:
                    message = f"The server asks for a wait of {failure.seconds:.0f} seconds. {failure}"
                    raise RetryLater(message) from None
                self.say(f"Waiting {failure.seconds:.0f} s. {failure}")
                time.sleep(failure.seconds)
            left = None if left is None else max(0, left - asking.requests)
