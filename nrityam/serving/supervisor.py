"""Keeping a worker process alive beside the web server, whose pages it would slow if it shared one."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

# -P keeps the working directory's files from shadowing our packages.
COMMAND = [sys.executable, "-P", "-m", "nrityam", "worker", "--attached"]
RESTART_SECONDS = 1

logger = logging.getLogger(__name__)


@contextmanager
def running_worker(folder: str) -> Iterator[None]:
    """`folder` is this process's own."""
    stop = threading.Event()
    keeper = threading.Thread(target=_keep_alive, args=[stop, Path(folder, "parent.lock")], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join(10)


def _keep_alive(stop: threading.Event, lock: Path) -> None:
    while not stop.is_set():
        # The child exits once it can take this lock, so it cannot outlive us even if we are killed.
        with FileLock(lock):
            child = subprocess.Popen([*COMMAND, lock], stdin=subprocess.DEVNULL, start_new_session=True)
            while child.poll() is None and not stop.wait(0.2):
                pass
        if stop.is_set():
            _await_exit(child)
            return
        # With 0, it has made way for a fresh one.
        if child.returncode:
            logger.warning("The worker exited with code %s. Starting another.", child.returncode)
        stop.wait(RESTART_SECONDS)


def _await_exit(child: "subprocess.Popen[bytes]") -> None:
    try:
        # It hands its jobs back first.
        child.wait(5)
    except subprocess.TimeoutExpired:
        child.kill()
