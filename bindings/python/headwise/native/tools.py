"""Runs the compilers, which come from PyPI as Python modules."""

import sys
from pathlib import Path

from headwise.errors import HeadwiseError


def run_tool(module: str, *arguments: str | Path, cwd: Path) -> None:
    import subprocess  # not at the top, since every command loads this module to list the targets

    done = subprocess.run([sys.executable, "-m", module, *arguments], cwd=cwd, capture_output=True)
    if done.returncode:
        raise HeadwiseError(f"{module} failed:\n{done.stderr[-4000:].decode(errors='replace')}")
