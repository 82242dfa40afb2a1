from typing import Any

from numpy.typing import NDArray

def texts_and_starts(cells: NDArray[Any]) -> tuple[list[str], list[int]]: ...
