import json
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.stack import shorten_lease
from tests.installation import Installation, wait_for
from tests.world import question

ADMIN = "demo-admin"


def finished(installation, job):
    def poll():
        now = installation.call(ADMIN, f"jobs/{job['id']}/")
        return now["state"] in ("done", "failed") and now

    return wait_for(poll, 180)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.either_database
def test_acknowledged_work_survives_a_killed_server_whose_worker_exits_too(installation):
    installation.demo("--empty")
    shorten_lease(installation)
    installation.serve()
    item = installation.call("in-annotator-1", "projects/demo/items/", question())
    worker = wait_for(installation.worker_pid)
    os.kill(worker, signal.SIGSTOP)
    job = installation.call(ADMIN, "projects/demo/exports/", {"state": "draft"})
    installation.stop(signal.SIGKILL)
    os.kill(worker, signal.SIGCONT)
    wait_for(lambda: not is_running(worker))

    installation.serve()
    assert finished(installation, job)["state"] == "done"
    assert json.loads(installation.fetch(job["download_url"], ADMIN)[1])["id"] == item["id"]


@pytest.mark.either_database
def test_an_import_resumes_after_its_worker_is_killed_and_people_work_meanwhile(installation, tmp_path):
    installation.demo("--empty")
    shorten_lease(installation)
    installation.serve()
    rows = tmp_path / "rows.jsonl"
    rows.write_text("\n".join(json.dumps(question(number, country="IN")) for number in range(4000)))
    batch = installation.call(ADMIN, "projects/demo/imports/", files=[("files", rows)])
    job = installation.call(ADMIN, f"imports/{batch['id']}/confirm/", {})["job"]
    worker = wait_for(installation.worker_pid)
    wait_for(lambda: installation.call(ADMIN, f"imports/{batch['id']}/")["created"])
    os.kill(worker, signal.SIGKILL)
    assert installation.call(ADMIN, f"imports/{batch['id']}/")["created"] < 4000
    installation.call("eg-annotator-1", "projects/demo/items/", question())

    assert finished(installation, job)["result"] == {"created": 4000, "skipped": 0, "errors": 0}
    assert installation.call(ADMIN, "projects/demo/items/?locale=IN-hi&page_size=1")["count"] == 4000


def test_a_stopped_server_s_worker_signs_off(installation):
    installation.demo("--empty")
    installation.serve()
    wait_for(lambda: json.loads(installation.fetch("/healthz")[1])["workers"]["default"])
    installation.stop()
    installation.run("worker", "--check", expect=1)


def test_two_servers_that_start_together_share_a_data_directory_on_postgresql(installation, tmp_path):
    if not installation.database:
        pytest.skip("SQLite takes one server")
    other = Installation(tmp_path / "other")
    other.env = installation.env
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda each: each.serve("--no-worker"), (installation, other)))
        assets = re.findall(r'"(/static/[^"]+)"', installation.fetch("/login/")[1].decode())
        assert {each.fetch(asset)[0] for each in (installation, other) for asset in assets} == {200}
        assert other.worker_pid() is None
    finally:
        other.stop()


def test_a_second_server_on_one_sqlite_directory_is_refused(installation):
    if installation.database:
        pytest.skip("PostgreSQL takes several servers")
    assert "/welcome/" in installation.serve()
    assert "already using" in installation.run("serve", "--port", "0", expect=2).stderr
    assert installation.fetch("/healthz")[0] == 200
    assert (installation.folder / "secret-key").stat().st_mode & 0o077 == 0
