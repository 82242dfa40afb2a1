"""What Unity needs of the package's files, and of its native libraries."""

import json
import re
import struct
import subprocess

import host
import metas
import pytest

import headwise
from headwise.cli import main
from headwise.native.targets import TARGETS

IMPORTS = re.findall(r"extern \w+ (hw_\w+)", (host.PACKAGE / "Runtime/Core/Native/HeadwiseLibrary.cs").read_text())


def plugin(target):
    return metas.PLUGINS / target / TARGETS[target].file


def test_every_asset_has_a_meta_with_a_guid_of_its_own():
    wanted = {asset.with_name(asset.name + ".meta") for asset in metas.assets()}
    assert set(host.PACKAGE.rglob("*.meta")) == wanted, "run python bindings/dotnet/metas.py"
    guids = {re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(), re.MULTILINE)[1] for meta in wanted}
    assert len(guids) == len(wanted)


def test_git_would_export_every_asset():
    assert all(any(asset.iterdir()) for asset in metas.assets() if asset.is_dir())
    files = "\n".join(str(path) for path in host.PACKAGE.rglob("*"))
    ignored = subprocess.run(
        ["git", "check-ignore", "--stdin"], input=files, text=True, capture_output=True, cwd=host.PACKAGE
    )
    assert ignored.stdout == ""


def test_the_manifest_matches_the_release():
    manifest = json.loads((host.PACKAGE / "package.json").read_text())
    assert manifest["version"] == headwise.__version__
    folders = {path for path in (host.PACKAGE / "Samples~").iterdir() if path.is_dir()}
    assert {host.PACKAGE / sample["path"] for sample in manifest["samples"]} == folders


def test_each_component_is_in_a_file_of_its_name():
    for path in host.PACKAGE.rglob("*.cs"):
        components = re.findall(r"AddComponentMenu.*\s+public sealed class (\w+)", path.read_text())
        assert components in ([], [path.stem])


def test_no_code_is_generated_at_run_time():
    for path in host.PACKAGE.rglob("*.cs"):
        assert not re.search(r"\bdynamic\b|Reflection\.Emit|Linq\.Expressions|using Python", path.read_text()), path


def test_one_library_is_enabled_for_each_player_and_editor():
    enabled = {}
    for target in metas.PLATFORMS:
        path = plugin(target)
        for item in path.with_name(path.name + ".meta").read_text().split("- first:")[1:]:
            (group, platform), *pairs = re.findall(r"^ {6,}(.+?):(.*)$", item, re.MULTILINE)
            settings = {key: value.strip() for key, value in pairs}
            if settings["enabled"] == "1":
                enabled.setdefault((platform.strip() or group, settings.get("OS"), settings["CPU"]), []).append(target)
    assert enabled == {
        ("Win64", None, "x86_64"): ["windows-x64"],
        ("Editor", "Windows", "x86_64"): ["windows-x64"],
        ("Linux64", None, "x86_64"): ["linux-x64"],
        ("Editor", "Linux", "x86_64"): ["linux-x64"],
        ("OSXUniversal", None, "AnyCPU"): ["macos"],
        ("Editor", "OSX", "AnyCPU"): ["macos"],
        ("Android", None, "ARM64"): ["android-arm64"],
    }


def check_android(library):
    def readelf(option):
        return subprocess.run(["readelf", "-W", option, library], capture_output=True, text=True, check=True).stdout

    assert "AArch64" in readelf("-h")
    alignments = [int(line.split()[-1], 16) for line in readelf("-l").splitlines() if " LOAD " in line]
    assert min(alignments) >= 0x4000
    assert "NEEDED" not in readelf("-d")
    symbols = re.findall(r"(?:GLOBAL|WEAK) +DEFAULT +(\w+) (\S+)", readelf("--dyn-syms"))
    assert [name for section, name in symbols if section == "UND"] == []
    assert {name for _, name in symbols} >= set(IMPORTS)


def test_a_fresh_android_library_fits_a_headset(tmp_path):
    assert main(["build", "--target", "android-arm64", "-o", str(tmp_path)]) == 0
    check_android(tmp_path / "libheadwise.so")


@pytest.mark.parametrize("target", metas.PLATFORMS)
def test_the_committed_library_is_for_its_platform(target):
    """It may be older than the core: .ci/release brings it up to date."""
    content = plugin(target).read_bytes()
    assert len(content) < 1_000_000
    if target == "android-arm64":
        check_android(plugin(target))
    elif target == "macos":
        magic, count, *slices = struct.unpack_from(">12I", content)
        assert (magic, count, slices[0], slices[5]) == (0xCAFEBABE, 2, 0x01000007, 0x0100000C)
        for cpu, offset in ((slices[0], slices[2]), (slices[5], slices[7])):
            assert struct.unpack_from("<2I", content, offset) == (0xFEEDFACF, cpu)
    else:
        assert (b"PE\0\0\x64\x86" in content[:1024]) if target == "windows-x64" else content[18:20] == b"\x3e\0"
    assert all(name.encode() in content for name in IMPORTS)


def test_the_committed_libraries_carry_one_hash():
    hashes = [set(re.findall(rb"([0-9a-f]{16})\0", plugin(target).read_bytes())) for target in metas.PLATFORMS]
    assert len(set.intersection(*hashes)) == 1
