"""Keeping a worker process alive beside the web server, whose pages it would slow if it shared one."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# -P keeps the working directory's files from shadowing our packages.
COMMAND = [sys.executable, "-P", "-m", "nrityam", "worker", "--attached"]
RESTART_SECONDS = 1

logger = logging.getLogger(__name__)


@contextmanager
def running_worker() -> Iterator[None]:
    stop = threading.Event()
    keeper = threading.Thread(target=_keep_alive, args=[stop], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join(10)


def _keep_alive(stop: threading.Event) -> None:
    while not stop.is_set():
        # The child exits when this pipe closes, so it cannot outlive us even if we are killed.
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, start_new_session=True) as child:
            while child.poll() is None:
                if stop.wait(0.2):
                    _stop(child)
                    return
        # With 0, it has made way for a fresh one.
        if child.returncode:
            logger.warning("The worker exited with code %s. Starting another.", child.returncode)
        stop.wait(RESTART_SECONDS)


def _stop(child: "subprocess.Popen[bytes]") -> None:
    try:
        # Closing its input has it hand its jobs back.
        child.communicate(timeout=5)
    except subprocess.TimeoutExpired:
        child.kill()
