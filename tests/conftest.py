import os
from pathlib import Path

import pytest

from guiltby.core.jobs import parallel


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets, which is not part of the repository."""
    if not os.environ.get("GUILTBY_DATA"):
        pytest.skip("GUILTBY_DATA is not set")
    folder = Path(os.environ["GUILTBY_DATA"])
    return folder / "data" if (folder / "data").is_dir() else folder


@pytest.fixture(scope="session", autouse=True)
def _private_cache_and_one_core(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, parallel(1):
        patch.setenv("GUILTBY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GUILTBY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
