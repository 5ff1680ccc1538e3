"""An export, a release and a restore, beside those of version 0.1.0. The last two should take half its time.

Each version fills an installation with its own code, as `release_speed` does. The backup also holds the
release, and the answers of 7 models. The versions take turns, and each figure is that of the whole command.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks import harness
from benchmarks.release_speed import OPTIONS, Cost, measured

# These run in either version, so they use only names that both have.
ADD_ITEMS = """
from django.conf import settings
from benchmarks.release_speed import add_items, add_reviews
from tests.installation import Installation
add_items(Installation(settings.DATA_DIR), 1, seed=0)
add_reviews()
"""
ADD_ANSWERS = """
from django.db.transaction import atomic
from benchmarks.evaluation_speed import store_random_runs
from exports.models import Release
atomic(store_random_runs)(Release.objects.get())
"""


class Version:
    """An installation of the code in `source`."""

    def __init__(self, source: Path) -> None:
        # An installed package comes with its bytecode. Filling it writes that, and is not timed.
        self.environment = {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
        self.installation = harness.scratch_installation(True, **self.environment)
        self.folder = self.installation.folder.parent
        self._python(ADD_ITEMS)

    def export(self) -> Cost:
        arguments = ("export_items", "--project", "demo", "--output", self.folder / "items.jsonl")
        return min(measured(self.installation, *arguments) for _ in range(3))

    def release(self) -> Cost:
        arguments = ("release", "--project", "demo", "--name", "v1", "--output", self.folder / "v1")
        return measured(self.installation, *arguments, *OPTIONS)

    def back_up(self) -> None:
        self._python(ADD_ANSWERS)
        self.installation.run("backup", self.folder / "backup.zip")

    def restore(self) -> Cost:
        empty = harness.scratch_installation(False, **self.environment)
        return measured(empty, "restore", self.folder / "backup.zip")

    def _python(self, code: str) -> None:
        subprocess.run(
            [sys.executable, "-c", f"import django; django.setup(){code}"],
            env=self.installation.env | {"DJANGO_SETTINGS_MODULE": "nrityam.settings"},
            cwd=self.folder,
            check=True,
        )


def main() -> None:
    board = harness.Scoreboard()
    old, new = Version(harness.first_release()), Version(harness.REPOSITORY)

    def compare(label: str, then: Cost, now: Cost, percent: int | None = None) -> None:
        for name, cost in (("0.1.0", then), ("now", now)):
            board.note(f"{label}, {name}", cost.wall, "s")
            board.note("  its CPU time", cost.cpu, "s")
        if percent:
            board.at_most(f"{label}, against 0.1.0", 100 * now.wall / then.wall, percent, "%")

    compare("JSON Lines export", old.export(), new.export())
    compare("Release", old.release(), new.release(), 50)
    old.back_up()
    new.back_up()
    compare("Restore", old.restore(), new.restore(), 50)
    board.finish()


if __name__ == "__main__":
    main()
