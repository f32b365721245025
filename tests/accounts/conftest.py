"""A deployment with accounts, kept apart from the one that other tests share."""

import pytest

from tests.accounts.team import founder
from tests.deployment import Deployment


@pytest.fixture(scope="package")
def hosted():
    with Deployment(redis=False, ANSWERKEY_SIGN_UP="open") as deployment:
        yield deployment


@pytest.fixture
def owner(hosted):
    return founder(hosted)
