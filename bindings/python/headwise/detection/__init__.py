"""Finds where head movements begin and end, from the head alone. See docs/detectors.md."""

from headwise.detection.live import Detector, Motion, Movement
from headwise.detection.offline import baseline, detect
from headwise.detection.settings import METHODS, PRESETS, SECTORS, SETTINGS, settings_of

__all__ = [
    "METHODS",
    "PRESETS",
    "SECTORS",
    "SETTINGS",
    "Detector",
    "Motion",
    "Movement",
    "baseline",
    "detect",
    "settings_of",
]
