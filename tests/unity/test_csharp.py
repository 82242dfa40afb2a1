"""Runs each [Test] of bindings/dotnet/Tests in a process of its own, and the package in other kinds of project."""

import re
import shutil
import subprocess

import host
import pytest

TESTS = [
    f"{path.stem}.{name}"
    for path in sorted((host.HERE / "Tests").glob("*.cs"))
    for name in re.findall(r"\[Test\]\s+public static void (\w+)", path.read_text())
]


@pytest.mark.parametrize("method", TESTS)
def test_on_mono(csharp, method):
    csharp(method)


@pytest.mark.parametrize("method", [name for name in TESTS if name.startswith("CoreTests") or "Garbage" in name])
def test_on_dotnet(csharp, method):
    csharp(method, runtime="dotnet")


def test_every_marked_test_is_found():
    assert len(TESTS) == sum(path.read_text().count("[Test]") for path in (host.HERE / "Tests").glob("*.cs")) > 0


@pytest.mark.parametrize(
    "method", ["MetaTests.MetaAsksOnceAndReportsARefusal", "TrackerTests.TheKeyboardAndMouseDriveTheRealClassifier"]
)
def test_on_android_with_unity_6_and_the_input_system(csharp, method):
    csharp(method, project=host.ANDROID)


def test_a_project_with_no_sdk_compiles_and_runs(csharp, compiled):
    assert {"Headwise.Meta", "Headwise.Varjo", "Oculus.VR"}.isdisjoint(compiled(host.BARE).assemblies())
    csharp("TrackerTests.WithoutAnySdk", project=host.BARE)


@pytest.mark.parametrize("runtime", ["mono", "dotnet"])
def test_a_missing_library_gives_one_error(compiled, tmp_path, runtime):
    shutil.copytree(compiled(host.EDITOR).folder, tmp_path / "app", ignore=shutil.ignore_patterns("libheadwise.*"))
    host.Host(tmp_path / "app").run("Tests", "TrackerTests.WithoutTheLibrary", runtime=runtime, cwd=tmp_path)


@pytest.mark.parametrize("source", ["int hw_abi_version(void) { return 99; }", "int something_else;"])
def test_a_library_of_another_version_gives_one_error(compiled, library, tmp_path, source):
    shutil.copytree(compiled(host.EDITOR).folder, tmp_path / "app")
    subprocess.run(
        ["cc", "-shared", "-xc", "-", "-o", tmp_path / "app" / library.name], input=source.encode(), check=True
    )
    host.Host(tmp_path / "app").run("Tests", "TrackerTests.WithoutTheLibrary", cwd=tmp_path)


def test_structs_have_the_sizes_that_c_gives_them(csharp, library):
    names = ["sample", "event", "motion", "movement", "verdict"]
    sizes = zip(names, *csharp("CoreTests.PrintSizes")["sizes"], strict=True)
    source = "".join(f'_Static_assert(sizeof(hw_{name}) == {size}, "{name}");' for name, size in sizes)
    command = ["cc", "-fsyntax-only", "-include", library.with_name("headwise_detectors.h"), "-xc", "-"]
    subprocess.run(command, input=source.encode(), check=True)
