import pytest

from tests.world.small import Agent


@pytest.fixture
def agent():
    return Agent()
