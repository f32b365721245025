"""What every test can ask for."""

import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.deployment import Deployment
from tests.postgres import Postgres

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    if not SAMPLES.is_dir():
        pytest.skip(f"the samples are not at {SAMPLES}")
    return SAMPLES


@pytest.fixture(scope="session")
def server():
    """One deployment for many tests, each of which makes projects of its own."""
    redis = shutil.which("redis-server") or shutil.which("valkey-server")
    with Deployment(redis=bool(redis), ANSWERKEY_DAILY_TEST_LIMIT="100000") as deployment:
        yield deployment


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as started:
        yield started
