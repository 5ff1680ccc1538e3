"""The statements and CPU time of a claim, an answer and a verdict by the API, beside those of version 0.1.0.

Each version runs in a process of its own. They take turns, so that a change in the machine's speed meets
both. It runs on PostgreSQL when DATABASE_URL is set.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks import harness, server_load
from benchmarks.harness import REPOSITORY
from benchmarks.traffic import STEPS

ROUNDS = 200
WARM_UP = 10


class Version:
    """An installation of the code in `source`, and a validator at work on its queue."""

    def __init__(self, source: Path, items: int) -> None:
        installation = harness.scratch_installation(PYTHONPATH=str(source))
        server_load.fill_queue(installation, items)
        script, token = REPOSITORY / "benchmarks/validator.py", installation.logins["in-validator"]["token"]
        self.process = subprocess.Popen(
            [sys.executable, script, token],
            env=installation.env | {"DJANGO_SETTINGS_MODULE": "nrityam.settings"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.rounds: list[dict[str, dict[str, float]]] = []

    def validate(self) -> None:
        assert self.process.stdin and self.process.stdout
        print(file=self.process.stdin, flush=True)
        self.rounds.append(json.loads(self.process.stdout.readline()))

    def median(self, figure: str, *steps: str) -> float:
        return statistics.median(sum(each[step][figure] for step in steps) for each in self.rounds[WARM_UP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="use a queue of 500 items")
    items = 500 if parser.parse_args().small else harness.PAPER_ITEMS
    old, new = Version(harness.first_release(), items), Version(REPOSITORY, items)
    with old.process, new.process:
        for _ in range(WARM_UP + ROUNDS):
            old.validate()
            new.validate()
    board = harness.Scoreboard()
    for name, version in (("0.1.0", old), ("Now", new)):
        for label, steps in [*((step, [step]) for step in STEPS), ("all three", STEPS)]:
            count = version.median("statements", *steps)
            board.note(f"{name}, {label}: {count:.0f} statements", version.median("cpu", *steps), "ms of CPU")
    board.at_most("Statements of a whole validation", new.median("statements", *STEPS), 32, "")
    percent = 100 * new.median("cpu", *STEPS) / old.median("cpu", *STEPS)
    board.at_most("Its CPU time, against that of 0.1.0", percent, 125, "%")
    board.finish()


if __name__ == "__main__":
    main()
