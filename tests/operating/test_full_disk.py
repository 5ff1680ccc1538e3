"""A real server on a small file system of its own, which fills up during an import."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from tests.commands.test_serving import ADMIN, finished
from tests.faults.stack import shorten_lease
from tests.installation import wait_for
from tests.world import question


@pytest.fixture
def on_small_disk(installation, tmp_path):
    if installation.database:
        pytest.skip("The database must be on the disk that fills up")
    installation.demo("--empty")
    data = installation.folder.rename(tmp_path / "made")
    installation.folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", installation.folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("This user may not mount a tmpfs")
    try:
        shutil.copytree(data, installation.folder, dirs_exist_ok=True)
        yield installation
    finally:
        installation.stop()
        subprocess.run(["umount", "--lazy", installation.folder], check=True)


def test_a_full_disk_shows_in_the_health_and_in_the_job_that_it_stopped(on_small_disk, tmp_path):
    def health():
        found = json.loads(server.fetch("/healthz")[1])
        return found["status"], found["disk"]

    server, rows = on_small_disk, tmp_path / "rows.jsonl"
    shorten_lease(server)
    server.serve()
    wait_for(lambda: health() == ("ok", "ok"))
    rows.write_text("\n".join(json.dumps(question(number, country="IN")) for number in range(4000)))
    batch = server.call(ADMIN, "projects/demo/imports/", files=[("files", rows)])
    job = server.call(ADMIN, f"imports/{batch['id']}/confirm/", {})["job"]
    wait_for(lambda: server.call(ADMIN, f"imports/{batch['id']}/")["created"])

    os.kill(worker := server.worker_pid(), signal.SIGSTOP)
    filler = server.folder / "filler"
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(shutil.disk_usage(server.folder).total))
    health_when_full = health()
    os.kill(worker, signal.SIGCONT)
    assert health_when_full == ("degraded", "full")
    failed = finished(server, job)
    assert (failed["state"], "no space left" in failed["error"]) == ("failed", True)

    filler.unlink()
    wait_for(lambda: server.call(ADMIN, "projects/demo/jobs/?state=failed")["count"])
    assert finished(server, server.call(ADMIN, f"jobs/{job['id']}/retry/", {}))["result"]["created"] == 4000
    wait_for(lambda: health() == ("ok", "ok"))
    server.run("verify")
