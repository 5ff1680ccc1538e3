import gc
import os
import tempfile
from collections import defaultdict

import pytest

from tests.installation import Installation, forget_demos


def pytest_configure(config):
    # A test process holds millions of objects, and would spend a fifth of its time looking through them.
    gc.set_threshold(50_000, 20, 100)
    # The processes of a parallel run inherit the folder.
    if not hasattr(config, "workerinput"):
        os.environ["TEST_DEMOS"] = tempfile.mkdtemp(prefix="nrityam-demos-")
        config.add_cleanup(forget_demos)


def pytest_collection_modifyitems(items):
    """CI has no time for all tests on both databases. It takes races, commands and three of each file."""
    chosen = defaultdict(set)
    for item in items:
        fixtures, first = set(item.fixturenames), chosen[item.path]
        if {"transactional_db", "installation"} & fixtures:
            item.add_marker(pytest.mark.postgresql)
        elif "db" in fixtures and len(first) < 3 and item.originalname not in first:
            first.add(item.originalname)
            item.add_marker(pytest.mark.postgresql)
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture
def world(db):
    from tests.world import World
    from tests.world_copies import copy_of

    return copy_of(World)


@pytest.fixture
def live_world(transactional_db):
    """The same cast, really committed, for tests with several threads."""
    from tests.world import World

    return World()


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "data") as fresh:
        yield fresh
