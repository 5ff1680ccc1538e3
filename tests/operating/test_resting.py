import mmap
import platform
import threading
from pathlib import Path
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


@pytest.fixture
def given(monkeypatch):
    """Gains an entry each time that memory is given back."""
    times = []
    monkeypatch.setattr(resting, "IDLE_SECONDS", 0.01)
    monkeypatch.setattr(resting, "give_back_memory", lambda: times.append(True))
    return times


def test_memory_is_given_back_once_when_every_thread_has_come_to_rest(given):
    threads, together = resting.request_threads(3), threading.Barrier(4)
    wait_for(lambda: given)
    for _ in range(3):
        threads.add_task(SimpleNamespace(service=lambda: together.wait(60)))
    together.wait(60)
    wait_for(lambda: len(given) > 1 and len(threads.queue_cv.resting) == 3)
    threads.shutdown()
    assert len(given) == 2


def test_a_thread_that_finds_work_as_its_wait_ends_rests_after_that_work(given, monkeypatch):
    wait, served = threading.Condition.wait, []
    late = [SimpleNamespace(service=lambda: served.append(len(given)))]

    def wait_and_miss_the_call(self, timeout=None):
        woken = wait(self, timeout)
        if isinstance(self, resting._Rest) and late:
            self.dispatcher.queue.append(late.pop())
        return woken

    monkeypatch.setattr(threading.Condition, "wait", wait_and_miss_the_call)
    threads = resting.request_threads(1)
    wait_for(lambda: served and given)
    threads.shutdown()
    assert served == [0]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc can be asked")
def test_freed_memory_between_blocks_in_use_leaves_the_process():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    blocks = [b"x" * (50_000 + number) for number in range(1000)]
    kept = blocks[::10]
    del blocks
    before = resident()
    resting.give_back_memory()
    assert before - resident() > 5 * sum(map(len, kept))


def test_a_worker_s_shift_ends_only_after_work_and_a_whole_rest(monkeypatch):
    shift, limit = resting.Shift(), resting.WORKER_IDLE_SECONDS

    def over_at(moment, busy=False):
        monkeypatch.setattr(resting, "time", SimpleNamespace(monotonic=lambda: moment))
        return shift.is_over(busy)

    assert not any([over_at(0), over_at(1000), over_at(1001, busy=True), over_at(1000 + limit)])
    assert not any([over_at(2000, busy=True), over_at(1999 + limit)])
    assert over_at(2001 + limit)
