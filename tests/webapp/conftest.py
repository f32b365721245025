"""A small help desk and store, whose outcomes can be worked out by eye."""

from types import SimpleNamespace

import pytest

from tests.webapp.desk import HANDOVER, REFUND, SPEND, UNSOLVED, stocked


@pytest.fixture
def project(server):
    return stocked(server)


@pytest.fixture(scope="session")
def desk(server):
    """A project whose data and tests nobody changes."""
    id = stocked(server)
    requests = {"spend": SPEND, "unsolved": UNSOLVED, "handover": HANDOVER, "refund": REFUND}
    return SimpleNamespace(
        id=id, **{name: server.test(id, text) for name, text in requests.items()}
    )
