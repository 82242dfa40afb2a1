"""Finds head movements in VR and tells Head-Gaze from Head Gesture."""

from headwise.errors import HeadwiseError
from headwise.recording import Recording

__version__ = "0.1.0"
__all__ = ["HeadwiseError", "Recording"]
