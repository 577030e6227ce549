import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public research data, which cannot be shipped with the project."""
    if not os.environ.get("DAYPRINT_TEST_DATA"):
        pytest.skip("DAYPRINT_TEST_DATA is not set")
    return Path(os.environ["DAYPRINT_TEST_DATA"]).resolve()
