"""Build the project that has lived, on SQLite, as a data directory to serve or to pass as `--kept`."""

import argparse
import os
from pathlib import Path

from benchmarks.lived import keep, start_lived

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--scale", type=float, default=1, help="1 is the paper's size")
options = parser.parse_args()
if options.folder.exists() or "DATABASE_URL" in os.environ:
    parser.error("give a folder that does not exist yet, and unset DATABASE_URL")
keep(start_lived(options.scale), options.folder)
