"""The one error that users' input can cause."""

import importlib
from types import ModuleType


class HeadwiseError(ValueError):
    """Bad input. The message names the cause, and the command line shows it without a traceback."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise HeadwiseError(
            f"this needs {error.name}, which comes with headwise's `{extra}` extra. Repeat your install command "
            f'with that extra or, in the headwise folder, run: pip install ".[{extra}]"'
        ) from None
