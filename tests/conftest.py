import gc
import os
import tempfile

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
    for item in items:
        if {"db", "transactional_db", "installation"} & set(item.fixturenames):
            item.add_marker(pytest.mark.database)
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
