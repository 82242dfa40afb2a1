"""Settings from TOML, with messages that name the one at fault."""

import difflib
from collections.abc import Collection
from typing import Any, Self

from headwise.errors import HeadwiseError


class Section:
    """A TOML table whose every key must be used, since a misspelt one would silently mean the default."""

    def __init__(self, values: dict[str, Any], path: str) -> None:
        self.values, self.path = values, path
        self.known: list[str] = []

    def get(self, key: str, kind: type | tuple[type, ...], default: Any = ...) -> Any:
        self.known.append(key)
        if key not in self.values:
            if default is ...:
                raise HeadwiseError(f"{self.path}{key} is missing")
            return default
        if not isinstance(self.values[key], kind):
            raise HeadwiseError(f"{self.path}{key} cannot be {self.values[key]!r}")
        return self.values[key]

    def choice(self, key: str, options: Collection[str], default: Any = ...) -> str:
        if key not in self.values and default is ...:
            raise HeadwiseError(f"{self.path}{key} is missing: give one of {', '.join(options)}")
        value: str = self.get(key, str, default).strip().lower()
        if value not in options:
            raise HeadwiseError(f"{self.path}{key} must be one of {', '.join(options)}, not {value!r}")
        return value

    def section(self, key: str, default: Any = None) -> "Section | None":
        values = self.get(key, dict, default)
        return None if values is None else Section(values, f"{self.path}{key}.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        unknown = [key for key in self.values if key not in self.known]
        if unknown and not failure:
            close = difflib.get_close_matches(unknown[0].lower(), self.known, 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise HeadwiseError(f"{self.path}{unknown[0]} is not a setting{hint}")
