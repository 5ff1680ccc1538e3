"""Makes kept/VERSION: a data directory, a backup and a release that every later version must open.

Run `python -m tests.operating.keeping` once for each release. Never remake the folder of an earlier one.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

from tests.operating.facts import ROOT, read_facts

KEPT = Path(__file__).with_name("kept")
SECRET_KEY = "a-key-for-tests-that-protects-nothing-and-must-never-be-used"


def make(target, scratch):
    import django
    from django.core.management import call_command
    from django.db import connection

    data = scratch / "data"
    data.mkdir()
    (data / "secret-key").write_text(SECRET_KEY)
    for name in list(os.environ):
        if name.startswith(("NRITYAM_", "OPENAI_", "ANTHROPIC_")) or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ.update(NRITYAM_DATA_DIR=str(data), DJANGO_SETTINGS_MODULE="nrityam.settings")
    django.setup()
    from tests.operating.story import tell_story

    call_command("upgrade")
    tell_story()
    call_command("release", project="dance", name="v1", output=target / "release")
    call_command("backup", target / "backup.zip")
    facts = read_facts()
    assert not facts["faults"], facts["faults"]
    (target / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1, sort_keys=True) + "\n")
    connection.close()
    with closing(sqlite3.connect(data / "nrityam.sqlite3")) as database:
        database.execute("VACUUM")
    shutil.copytree(data, target / "data", ignore=shutil.ignore_patterns("*.lock", "work", "locks"))
    return [label for label, count in facts["rows"].items() if not count]


def require_no_local_path(folder, scratch):
    local = [str(path).encode() for path in (scratch, ROOT, sys.prefix, f"{Path.home()}/")]
    for path in (path for path in folder.rglob("*") if path.is_file()):
        contents = [path.read_bytes()]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
        assert not any(each in content for each in local for content in contents), (
            f"{path} holds a local path"
        )


def main():
    target = KEPT / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made")
        made.mkdir()
        empty = make(made, Path(scratch))
        require_no_local_path(made, scratch)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(made, target)
    print(f"Made {target}. Tables that story.py leaves empty: {', '.join(empty) or 'none'}.")


if __name__ == "__main__":
    main()
