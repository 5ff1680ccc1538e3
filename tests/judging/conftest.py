import pytest

from tests.evaluation.conftest import model_server  # noqa: F401


@pytest.fixture
def world(db):
    from tests.world import PromptWorld
    from tests.world_copies import copy_of

    return copy_of(PromptWorld)


@pytest.fixture(autouse=True)
def brief_backoff(monkeypatch):
    """Retries are as many as ever, with next to no wait between them."""
    monkeypatch.setattr("evaluation.protocol.asking.random.uniform", lambda low, high: 0.001)
