"""Measures what adapting the shipped model to a person gains. All data is simulated."""

from dataclasses import replace

import numpy as np
from _measure import heading, row

import headwise
from headwise import training
from headwise.simulation import Device, Person, golf, natural
from headwise.simulation.person import Habits
from headwise.training.scores import Answers, live_scores


def session(who: int, seconds: float, **habits: float) -> training.Dataset:
    """One person in one headset; each length gives other behaviour."""
    traits, rng = np.random.default_rng(who), np.random.default_rng([who, int(seconds)])
    person = Person(rng, replace(Habits.random(traits), **habits))
    person.wait(1)
    natural.act(person, seconds, natural.ACTIVITIES)
    recording = Device.random(traits).record(person.perform(), traits)
    recording.columns["label"][recording.columns["label"] == ""] = "still"
    return training.load(recording)


def golfer(who: int) -> tuple[training.Dataset, training.Dataset]:
    """Every fourth trial to learn from, and the rest to test on."""
    recording = golf.simulate(who, 32)
    label, learned = recording.columns["label"], recording.columns["trial"].astype(int) % 4 == 0

    def part(rows: np.ndarray) -> training.Dataset:
        recording.columns["label"] = np.where(rows, label, "")
        return training.load(recording)

    return part(learned), part(~learned)


def live(dataset: training.Dataset, model: headwise.Model | None) -> list[float]:
    answers = Answers.blank(dataset)
    answers.fill(dataset, np.ones(len(dataset.participant_of_trial), bool), model=model)
    scores = live_scores(dataset, answers, answers, np.ones(len(dataset.time), bool))
    return [scores["f1"], scores["false_per_min"]]


def main() -> None:
    kinds = {
        "Usual people, behaving freely": {},
        "The head leads the eyes by up to 0.35 s": {"head_delay": -0.35},
        "The eye counters only half of the head's turn": {"reflex_gain": 0.5},
    }
    people = range(200, 208)
    cases = {
        kind: [(session(who, 180, **habits), session(who, 600, **habits)) for who in people]
        for kind, habits in kinds.items()
    }
    cases["Golf, with its tiny corrections"] = [golfer(who) for who in people]
    recipes = {"Shipped": None, "Adapted": training.adapting(), "From scratch": "default"}
    heading("Live F1 (false entries a minute)", *recipes)
    for kind, pairs in cases.items():
        scores = [
            np.mean([live(test, recipe and training.train(learn, recipe).model) for learn, test in pairs], axis=0)
            for recipe in recipes.values()
        ]
        row(kind, *(f"{f1:.3f} ({false:.1f})" for f1, false in scores))


if __name__ == "__main__":
    main()
