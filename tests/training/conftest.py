import numpy as np
import pytest

from headwise import outputs, training
from headwise.simulation import golf


def player(seed, trials=2):
    recording = golf.simulate(seed, trials)
    recording.columns["participant"] = np.full(len(recording), f"p{seed}", object)
    recording.name = f"p{seed}.csv"
    return recording


@pytest.fixture
def players():
    return [player(seed) for seed in range(3)]


@pytest.fixture(scope="module")
def dataset():
    return training.load([player(seed) for seed in range(3)])


@pytest.fixture
def study(tmp_path, monkeypatch, players):
    """A folder of recordings, in the working directory."""
    monkeypatch.chdir(tmp_path)
    for recording in players:
        outputs.write_recording(tmp_path / "study" / recording.name, recording, decimals=6)
    return tmp_path / "study"
