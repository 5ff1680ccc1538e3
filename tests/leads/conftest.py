import pytest


@pytest.fixture
def lead(world):
    return world.person("lead", ["lead"], world.india)


@pytest.fixture
def blind_lead(world):
    return world.person("blind-lead", ["lead", "validator"], world.india)
