"""What every test can ask for."""

from pathlib import Path

import pytest
from hypothesis import settings

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    if not SAMPLES.is_dir():
        pytest.skip(f"the samples are not at {SAMPLES}")
    return SAMPLES
