import pytest
from reading.logs import own_columns, person, save


@pytest.fixture(scope="session")
def truth():
    return person()


@pytest.fixture
def own(tmp_path, truth):
    return save(tmp_path / "session.csv", own_columns(truth))
