from types import SimpleNamespace

import pytest
from django.db import connection, connections

from annotation.models import Project
from nrityam.serving import resting
from tests.installation import wait_for


def test_an_idle_request_thread_lets_go_of_sqlite_and_still_serves(transactional_db, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite is mapped into memory")
    monkeypatch.setattr(resting, "IDLE_SECONDS", 0.01)
    threads, used = resting.request_threads(1), []

    def read():
        Project.objects.count()
        used.append(connections["default"])

    for count in (1, 2):
        threads.add_task(SimpleNamespace(service=read))
        wait_for(lambda count=count: len(used) == count and used[-1].connection is None)
    threads.shutdown()
