"""First visits to the results pages, beside version 0.1.0, and whether the two give the same figures.

0.1.0 stores 13 models' answers to 9,260 items, and the present code upgrades a copy of that installation.
"""

import json
import math
import shutil
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from benchmarks import harness
from tests.installation import Installation

TARGET_TIMES = 15
PAGES = {
    "Leaderboard": "/p/demo/results/v1/",
    "Breakdown by dance": "/p/demo/results/v1/breakdown/?by=dance",
    "Language gap": "/p/demo/results/v1/language-gap/",
    "Doubted questions": "/p/demo/results/v1/suspects/",
    "A run's results.json": "/api/runs/1/results.json",
}
FIGURES = [f"/api/projects/demo/releases/v1/results/{path}" for path in ("", "breakdown/", "language-gap/")]
FILL = """
from django.db.transaction import atomic
from annotation.models import User
from benchmarks import evaluation_speed, harness
from exports.releases.freezing import freeze_release
project, evaluation_speed.MODELS = harness.load_items(harness.PAPER_ITEMS, "approved"), 13
release = freeze_release(User.objects.get(username="demo-admin"), project, "v1")
atomic(evaluation_speed.store_random_runs)(release)
"""
PREPARE = """
from evaluation.results.preparing import prepare_all_results
prepare_all_results()
"""
# It runs in either version. The figures are read first, which also loads the libraries.
VISIT = f"""
import json
from django.core.cache import cache
from benchmarks import harness
from nrityam.serving.assets import collect_if_changed
collect_if_changed()
client = harness.signed_in("demo-admin")
figures = [client.get(url).json() for url in {FIGURES}]
def visit(url):
    cache.clear()
    assert client.get(url).status_code == 200
times = [min(harness.timed(lambda: visit(url)).cpu for _ in range(2)) for url in {list(PAGES.values())}]
print(json.dumps([times, figures]))
"""


def python(installation: Installation, code: str) -> str:
    return subprocess.check_output(
        [sys.executable, "-c", f"import django; django.setup(){code}"],
        env=installation.env | {"DJANGO_SETTINGS_MODULE": "nrityam.settings"},
        cwd=installation.folder.parent,
        text=True,
    )


def agreements(then: Any, now: Any) -> Iterator[bool]:
    """For each number of 0.1.0's reply."""
    if isinstance(then, dict | list):
        for key in then if isinstance(then, dict) else range(len(then)):
            yield from agreements(then[key], now[key])
    elif isinstance(then, int | float):
        yield math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-9)


def main() -> None:
    board = harness.Scoreboard()
    old = harness.scratch_installation(True, PYTHONPATH=str(harness.first_release()))
    python(old, FILL)
    new = harness.scratch_installation(False, PYTHONPATH=str(harness.REPOSITORY))
    shutil.copytree(old.folder, new.folder)
    new.run("upgrade")
    board.note(
        "Preparing the answers, as each run's end does", harness.timed(lambda: python(new, PREPARE)).cpu, "s"
    )
    (old_times, old_figures), (new_times, new_figures) = (
        json.loads(python(each, VISIT)) for each in (old, new)
    )
    for label, then, now in zip(PAGES, old_times, new_times, strict=True):
        told = f"{label}: {1000 * now:.0f} ms of CPU, from {1000 * then:.0f}"
        board.at_least(told, then / now, TARGET_TIMES, "times")
    equal = list(agreements(old_figures, new_figures))
    board.at_most(f"Of 0.1.0's {len(equal):,} figures, those that differ", equal.count(False), 0, "")
    board.finish()


if __name__ == "__main__":
    main()
