"""The compose file's own commands as two web processes, two workers and beat, which share no directory."""

import hashlib
import io
import json
import os
import signal
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.installation import Installation, wait_for
from tests.operating import s3_server
from tests.operating.compose import REQUIRED, Container, services
from tests.operating.facts import facts_of
from tests.operating.test_kept import on_sqlite
from tests.world import picture, question

ADMIN, WRITER, PROJECT = "demo-admin", "in-annotator-1", "projects/demo"
pytestmark = [
    pytest.mark.postgresql,
    pytest.mark.skipif(
        not os.environ.get("DATABASE_URL"), reason="it needs PostgreSQL and Redis: see .ci/with-servers"
    ),
]


@pytest.fixture
def cluster(s3, tmp_path):
    with Installation(tmp_path / "servers") as servers, ExitStack() as stack:
        given = {name: servers.env[name] for name in ("DATABASE_URL", "REDIS_URL")}
        given |= (
            REQUIRED | s3_server.variables(s3, "cluster") | {"NRITYAM_URL": "http://benchmark.example.org"}
        )
        described = services(tmp_path, given)

        def container(service, number=1):
            made = Container(tmp_path / f"{service}-{number}", described[service])
            stack.callback(made.stop, signal.SIGKILL)
            return made

        # Compose starts one. Several machines may each start theirs.
        upgrades = [container("upgrade", number).start() for number in (1, 2)]
        assert [each.server.wait(180) for each in upgrades] == [0, 0], [
            each.log.read_text() for each in upgrades
        ]
        assert sum("up to date" in each.log.read_text() for each in upgrades) == 1

        webs, workers = ([container(name, number) for number in (1, 2)] for name in ("web", "worker"))
        running = [*webs, *workers, container("beat")]
        assert not webs[0].is_healthy()
        for each in running:
            each.start()
        webs[0].logins = webs[1].logins = upgrades[0].demo("--empty")
        wait_for(lambda: all_have_reported(running, webs), 180)
        assert all(each.is_healthy() for each in (*webs, workers[0], running[-1]))
        media = s3_server.storage(s3, prefix="cluster/")
        yield SimpleNamespace(webs=webs, workers=workers, running=running, shell=upgrades[0], media=media)


def all_have_reported(running, webs):
    for each in running:
        assert each.server.poll() is None, each.log.read_text()
    if not all(s3_server.listens(web.port) for web in webs):
        return False
    health = json.loads(webs[0].fetch("/healthz")[1])
    return (health["status"], health["workers"]["default"]) == ("ok", 2)


def finish(web, job):
    wait_for(lambda: web.call(ADMIN, f"jobs/{job['id']}/")["state"] in ("done", "failed"), 180)
    job = web.call(ADMIN, f"jobs/{job['id']}/")
    assert job["state"] == "done", job
    return job


def upload_picture(one, other, folder):
    (folder / "bells.png").write_bytes(picture("bells").read())
    details = {"locale": "IN-hi", "kind": "other", "licence": "CC0-1.0"}
    source = one.call(WRITER, f"{PROJECT}/sources/", details, files=[("image", folder / "bells.png")])
    sha256 = source["image_url"].split("/")[3]
    assert hashlib.sha256(other.fetch(f"/api/images/{sha256}/original/", WRITER)[1]).hexdigest() == sha256
    assert other.fetch(f"/api/images/{sha256}/small/", WRITER)[1][8:12] == b"WEBP"


def import_items(one, other, folder):
    licensed = {"country": "IN", "source": {"kind": "other", "licence": "CC0-1.0"}}
    rows = [question(1, image="drum.png", **licensed), question(2, country="IN"), question(3, country="IN")]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "drum.png").write_bytes(picture("drum").read())
    files = [("files", folder / name) for name in ("rows.jsonl", "drum.png")]
    batch = one.call(ADMIN, f"{PROJECT}/imports/", files=files)
    other.call(ADMIN, f"imports/{batch['id']}/", {"state": "approved"}, method="PATCH")
    job = other.call(ADMIN, f"imports/{batch['id']}/confirm/", {})["job"]
    assert finish(one, job)["result"] == {"created": 3, "skipped": 0, "errors": 0}


def download_release(web):
    """Its items, and the names of its pictures."""
    finish(web, web.call(ADMIN, f"{PROJECT}/releases/v1/")["job"])
    (offered,) = web.call(ADMIN, f"{PROJECT}/releases/v1/")["downloads"]
    status, content = web.fetch(offered["url"], ADMIN)
    assert (status, hashlib.sha256(content).hexdigest()) == (200, offered["sha256"])
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        items = list(map(json.loads, archive.read("demo-v1/items.jsonl").splitlines()))
        return items, [name for name in archive.namelist() if "/images/" in name]


def test_work_passes_between_processes_that_share_only_the_servers(cluster, tmp_path):
    (one, other), media = cluster.webs, cluster.media
    upload_picture(one, other, tmp_path)
    import_items(one, other, tmp_path)
    # The other goes on alone.
    cluster.workers[0].stop()
    one.call(ADMIN, f"{PROJECT}/releases/", {"name": "v1"})
    items, pictures = download_release(other)
    assert (len(items), len(pictures)) == (3, 1)

    (pictured,) = (item for item in items if item["image"])
    name = pictured["image"].removeprefix("images/")
    stored = f"images/{name[:2]}/{name}"
    assert media.exists(stored)
    demand = {"kind": "image", "target": pictured["id"], "reason": "A court order"}
    one.call(ADMIN, f"{PROJECT}/takedowns/", demand)
    wait_for(lambda: not media.exists(stored))
    items, pictures = download_release(one)
    assert (len(items), pictures) == (2, [])
    wait_for(lambda: len(media.listdir("releases/1")[1]) == 1)

    cluster.shell.run("backup", tmp_path / "backup.zip")
    for each in cluster.running:
        each.stop()
        assert "Traceback" not in each.log.read_text(), each.log.read_text()
        assert not (each.folder / "media").exists() and not (each.folder / "secret-key").exists()

    # From PostgreSQL to SQLite, and from one bucket to another.
    facts, moved = facts_of(cluster.shell), on_sqlite(tmp_path / "moved")
    moved.env |= s3_server.variables(media.client.meta.endpoint_url, "moved")
    moved.run("restore", tmp_path / "backup.zip")
    restored = facts_of(moved)
    assert (facts["faults"], len(facts["images"]), len(facts["items"])) == ([], 1, 3)
    assert {**restored, "rows": None} == {**facts, "rows": None}
    assert (moved.folder / "secret-key").read_text() == REQUIRED["NRITYAM_SECRET_KEY"]
