"""Times a sample through C# against a sample in C, on one library and in one process. Needs Mono and .NET 8."""

import subprocess
import sys
import tempfile
from pathlib import Path

from _inputs import LENGTHS, recording
from _measure import duration, heading, row, verdict

sys.path.append(str(Path(__file__).parents[1] / "bindings/dotnet"))

import host

LIMIT = 1.2
ROUNDS = {"10 s": 200, "1 h": 3, "10 h": 2}
WAYS = {
    "c": "C",
    "native": "C#: NativeClassifier",
    "pipeline": "C#: with a detector and events",
    "python": "C#: Python back end",
}


def show(length: str, runtime: str, lines: list[str]) -> None:
    figures = {way: (float(time), float(garbage)) for way, time, garbage in map(str.split, lines)}
    for way, (time, garbage) in figures.items():
        ratio = time / figures["c"][0]
        fast_enough = way != "native" or ratio <= LIMIT
        target = f"{LIMIT} times C, 0 bytes" if way == "native" else "0 bytes"
        cells = duration(time / 1e9), f"{ratio:.2f}", f"{garbage:.2g}"
        row(length, runtime, WAYS[way], *cells, *verdict(target, fast_enough and not garbage, applies=way != "c"))


def main() -> None:
    if missing := host.missing_tools():
        sys.exit(f"this needs {' and '.join(missing)}: source .ci/setup.d/unity.sh")
    with tempfile.TemporaryDirectory() as scratch:
        folder, sources = Path(scratch), host.HERE / "Benchmark"
        host.build_library(folder)
        flags = "-O3", "-shared", "-fPIC", f"-I{folder}", f"-L{folder}", "-lheadwise", f"-Wl,-rpath,{folder}"
        subprocess.run(["cc", sources / "in_c.c", *flags, "-o", folder / "libin_c.so"], check=True)
        built = host.Host(folder)
        built.compile("Headwise.Core.dll", [host.PACKAGE / "Runtime/Core"], [], ["-unsafe"])
        built.compile_program("Benchmark", [sources])

        heading("Input", "Runtime", "Through", "A sample", "Times C", "Bytes of garbage", "Target", "Met")
        for length, rounds in ROUNDS.items():
            host.rows_of(recording(LENGTHS[length])).tofile(folder / "rows.bin")
            for runtime, name in {"mono": "Mono", "dotnet": ".NET 8"}.items():
                lines = built.run("Benchmark", folder / "rows.bin", sys.executable, rounds, runtime=runtime)
                show(length, name, lines.splitlines())


if __name__ == "__main__":
    main()
