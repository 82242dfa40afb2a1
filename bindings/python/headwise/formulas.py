"""Keeps users' text from running as a formula in a spreadsheet, by an apostrophe in front."""

import re

FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def defuse(text: str) -> str:
    return "'" + text if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def restore(text: str) -> str:
    """Text as it was before `defuse`."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
