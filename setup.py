"""Builds the Cython extensions; everything else is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Without fused multiply-add, every platform computes the same bits.
GCC_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fvisibility=hidden"]
FLAGS = ["/O2", "/fp:precise"] if sys.platform == "win32" else GCC_FLAGS

extensions = [
    Extension(
        f"headwise.{source.stem}",
        [source.as_posix()],
        include_dirs=["bindings/c", "core"],
        depends=[path.as_posix() for path in [*Path("core/shipped").glob("*.c"), *Path("bindings/c").glob("*.h")]],
        extra_compile_args=FLAGS,
    )
    for source in sorted(Path("bindings/python/headwise").glob("*.pyx"))
]
setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        include_path=["."],
        compiler_directives={"language_level": 3, "cdivision": True, "boundscheck": False, "wraparound": False},
    )
)
