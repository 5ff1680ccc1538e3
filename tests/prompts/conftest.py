import pytest


@pytest.fixture
def world(db):
    from tests.world import PromptWorld
    from tests.world_copies import copy_of

    return copy_of(PromptWorld)
