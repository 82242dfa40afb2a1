"""Classifies Lab Streaming Layer streams as they arrive, and plays recordings as such streams."""

from headwise.live.replaying import replay
from headwise.live.streaming import Streamer

__all__ = ["Streamer", "replay"]
