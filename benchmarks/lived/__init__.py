"""A project that has lived, for the benchmarks that need one. `python -m benchmarks.lived` keeps a copy."""

import argparse
import os
import shutil
from pathlib import Path

from benchmarks import harness
from tests.installation import Installation

# The first holds one country and is published. The second holds everything, and has the models' answers.
FIRST_RELEASE, RELEASE = "v1", "scored"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scale", type=float, default=1, help="1 is the paper's size")
    parser.add_argument("--kept", type=Path, help="a folder that `python -m benchmarks.lived` has filled")


def start_lived(scale: float = 1, kept: Path | None = None) -> Installation:
    """As `harness.start_django`. A kept project is on SQLite, and is copied, so nothing changes it."""
    installation = harness.start_django(kept)
    if not kept:
        from benchmarks.lived.filling import fill

        fill(scale)
    from evaluation.results.preparing import prepare_all_results

    # As the end of a run does, or the worker's first chores.
    prepare_all_results()
    return installation


def keep(installation: Installation, folder: Path) -> None:
    from django.db import connection

    connection.close()
    shutil.copytree(installation.folder, folder, copy_function=harness.link_or_copy)
    os.sync()
