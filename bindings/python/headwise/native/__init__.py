"""Builds the core as a library that needs no Python, for any target from any machine."""
