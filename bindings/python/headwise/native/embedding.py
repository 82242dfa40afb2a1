"""Run as a program, prints what PythonHost.cs needs to start this Python inside its own process, a line for each."""

import importlib.util
import site
import sys
import sysconfig
from pathlib import Path


def pythonnet_assembly() -> Path:
    pythonnet = importlib.util.find_spec("pythonnet")
    if pythonnet is None or pythonnet.origin is None:
        sys.exit("pythonnet is not installed. Run: pip install pythonnet")
    return Path(pythonnet.origin).parent / "runtime/Python.Runtime.dll"


def shared_library() -> Path:
    base, (major, minor) = Path(sys.base_prefix), sys.version_info[:2]
    folders = Path(sysconfig.get_config_var("LIBDIR") or base), base / "lib"
    names = f"libpython{major}.{minor}.so.1.0", f"libpython{major}.{minor}.dylib"
    for candidate in [base / f"python{major}{minor}.dll", *(folder / name for folder in folders for name in names)]:
        if candidate.is_file():
            return candidate
    sys.exit("this Python has no shared library (libpython), so it cannot run inside another program")


def set_up() -> str:
    """A line of Python that gives the embedded interpreter this one's packages, those of a virtual environment too."""
    sites = [path for path in (*site.getsitepackages(), site.getusersitepackages()) if path in sys.path]
    return (
        f"import site, sys; sys.path[:] = {sys.path!a}; sys.executable = {sys.executable!a}; "
        f"list(map(site.addsitedir, {sites!a}))"
    )


if __name__ == "__main__":
    print(pythonnet_assembly(), shared_library(), sys.base_prefix, set_up(), sep="\n")
