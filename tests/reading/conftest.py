import pytest
from reading.logs import own_columns, person, save

from headwise.cli import main


@pytest.fixture(scope="session")
def truth():
    return person()


@pytest.fixture
def own(tmp_path, truth):
    return save(tmp_path / "session.csv", own_columns(truth))


@pytest.fixture
def command(capsys):
    """Runs headwise, and returns its exit status, output and errors."""

    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run
