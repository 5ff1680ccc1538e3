"""`release` and `verify`, as real processes."""

import hashlib
import json
import signal
import subprocess

import pytest
from django.core.management import call_command

from exports.formats import manifest
from tests.installation import Installation, wait_for
from tests.world import question

RELEASE = ("release", "--project", "demo", "--name", "v1", "--output")


@pytest.mark.either_database
def test_release_survives_a_kill_and_verify_checks_what_it_wrote(installation, tmp_path):
    installation.demo("--empty")
    assert "nothing to release" in installation.run(*RELEASE, "first", expect=2).stderr
    (tmp_path / "rows.jsonl").write_text("\n".join(json.dumps(question(number)) for number in range(200)))
    author = ("--project", "demo", "--author", "demo-admin", "--locale", "IN-hi")
    installation.run("import_items", "rows.jsonl", *author, "--state", "approved")
    assert "holds other files" in installation.run(*RELEASE, tmp_path, expect=2).stderr

    command = [*installation.command, *RELEASE, "first", "--balance-keys"]
    with subprocess.Popen(command, env=installation.env, cwd=tmp_path) as victim:
        wait_for(lambda: any(installation.folder.glob("work/*/*/full/files-step-0.json")))
        victim.send_signal(signal.SIGKILL)
    assert not (tmp_path / "first").exists()
    lapse = "from annotation.models import Job; Job.objects.update(lease_until='2000-01-01T00:00Z')"
    installation.run("shell", "--no-imports", "-c", lapse)

    printed = installation.json(*RELEASE, "first")
    sha256 = hashlib.sha256((tmp_path / "first" / "items.jsonl").read_bytes()).hexdigest()
    assert printed == {"name": "v1", "items": 200, "sha256": sha256}
    assert "differs in seed" in installation.run(*RELEASE, "other", "--seed", 5, expect=2).stderr
    assert installation.json("verify")["ok"]

    reader = Installation(tmp_path / "never-made")
    assert sha256 in reader.run("verify", "first").stdout
    (tmp_path / "first" / "items.csv").write_text("")
    assert reader.run("verify", "first", expect=1).stdout == "changed: items.csv\n"
    assert "not a folder" in reader.run("verify", "nowhere", expect=2).stderr
    assert not reader.folder.exists()


def test_the_same_release_command_can_be_run_again(world, tmp_path):
    world.approved()
    for folder in ("first", "again"):
        options = {"project": "dance", "name": "v1", "description": "Cafe\u0301 dances.\n"}
        call_command("release", output=tmp_path / folder, **options)
    assert world.project.releases.get().description == "Caf\u00e9 dances."
    assert manifest.read(tmp_path / "first") == manifest.read(tmp_path / "again")
