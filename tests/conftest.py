from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared(root):
    """Finds recorded data, which is not ours to ship."""

    def find(name):
        if not (path := root.parent / "shared/data" / name).exists():
            pytest.skip(f"{name} is not in ../shared/data")
        return path

    return find
