"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SUPPORT = ("__init__", "__main__", "harness", "traffic", "validator")
WITH_SERVERS = Path(__file__).parent.parent / ".ci" / "with-servers"


def runs_of(name: str) -> Iterator[tuple[str, list[str]]]:
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    yield name, command
    if name in ("server_load", "validation_cost", "every_route", "claims_beside", "import_speed"):
        yield f"{name} on PostgreSQL and Redis", [str(WITH_SERVERS), *command]


def main() -> None:
    found = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in SUPPORT)
    missed = []
    for name in sys.argv[1:] or found:
        for label, command in runs_of(name):
            print(f"\n== {label}", flush=True)
            if subprocess.run(command).returncode:
                missed.append(label)
    sys.exit(f"\nMissed a target or failed: {', '.join(missed)}" if missed else 0)


main()
