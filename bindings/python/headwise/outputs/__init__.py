"""Writes results: whole or not at all, never over an input, and with users' text kept as text."""

from headwise.outputs.events import (
    check_sidecar,
    read_events,
    read_settings,
    sidecar_path,
    stamp,
    write_events,
    write_sidecar,
)
from headwise.outputs.paths import StrPath, atomic, check_endings, check_targets, names_a_file, write_text
from headwise.outputs.tables import recording_frame, write_recording, write_table

__all__ = [
    "StrPath",
    "atomic",
    "check_endings",
    "check_sidecar",
    "check_targets",
    "names_a_file",
    "read_events",
    "read_settings",
    "recording_frame",
    "sidecar_path",
    "stamp",
    "write_events",
    "write_recording",
    "write_sidecar",
    "write_table",
    "write_text",
]
