"""Simulated recordings: a `Person` acts, and a `Device` records it. Each task is a module with `simulate(seed)`."""

from headwise.simulation.device import Device
from headwise.simulation.person import Performance, Person

__all__ = ["Device", "Performance", "Person"]
