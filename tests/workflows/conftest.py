import pytest

import guiltby
from tests.workflows import organism


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return organism.write(tmp_path_factory.mktemp("organism"), "network", "domains", "hits")


@pytest.fixture(scope="session")
def _predicted(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, guiltby.predict(guiltby.read_study(**files), folder)


@pytest.fixture(scope="session")
def finished(_predicted):
    """The folder of a default run. Tests leave it as it is."""
    return _predicted[0]


@pytest.fixture(scope="session")
def run(_predicted):
    """The same run, as `predict` returned it."""
    return _predicted[1]
