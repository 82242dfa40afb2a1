"""Times a sample through C# against a sample in C, on one library and in one process. Needs Mono and .NET 8."""

import subprocess
import sys
import tempfile
from pathlib import Path

from headwise.simulation import natural

sys.path.append(str(Path(__file__).parents[1] / "bindings/dotnet"))

import host

LIMIT = 1.2
WAYS = {
    "c": "C",
    "native": "C#: NativeClassifier",
    "pipeline": "C#: with a detector and events",
    "python": "C#: Python back end",
}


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
        rows = host.rows_of(natural.simulate(7)).round(6)
        rows.tofile(folder / "rows.bin")

        print(f"{len(rows):,} simulated samples of looking and gesturing\n")
        print("| Runtime | Through | ns a sample | Times C | Bytes of garbage | Target | Met |")
        print("|---|---|---|---|---|---|---|")
        for runtime, name in {"mono": "Mono", "dotnet": ".NET 8"}.items():
            lines = built.run("Benchmark", folder / "rows.bin", sys.executable, runtime=runtime).splitlines()
            figures = {way: (float(time), float(garbage)) for way, time, garbage in map(str.split, lines)}
            for way, (time, garbage) in figures.items():
                ratio = time / figures["c"][0]
                target, met = {
                    "native": (f"{LIMIT} times C, 0 bytes", "yes" if ratio <= LIMIT and not garbage else "NO"),
                    "pipeline": ("0 bytes", "NO" if garbage else "yes"),
                }.get(way, ("", ""))
                print(f"| {name} | {WAYS[way]} | {time:,.0f} | {ratio:.2f} | {garbage:.3g} | {target} | {met} |")


if __name__ == "__main__":
    main()
