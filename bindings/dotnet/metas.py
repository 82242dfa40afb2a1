"""Writes the .meta files that the Unity package lacks, and removes those whose asset is gone.

A GUID comes from the asset's path when it is first written, and never changes: move a .meta along with its asset.
"""

import re
import uuid
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "unity_package"
PLUGINS = PACKAGE / "Runtime/Plugins"

# By target of `headwise build`: Unity's platform group and platform, the CPU, and the editor's OS if it runs there.
PLATFORMS = {
    "windows-x64": ("Standalone", "Win64", "x86_64", "Windows"),
    "linux-x64": ("Standalone", "Linux64", "x86_64", "Linux"),
    "macos": ("Standalone", "OSXUniversal", "AnyCPU", "OSX"),
    "android-arm64": ("Android", "Android", "ARM64", None),
}
IMPORTERS = {
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
}
SCRIPT = "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n"
PLUGIN = """\
  serializedVersion: 2
  iconMap: {}
  executionOrder: {}
  defineConstraints: []
  isPreloaded: 0
  isOverridable: 1
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
"""
ENDING = "  userData: \n  assetBundleName: \n  assetBundleVariant: \n"


def assets() -> Iterator[Path]:
    """Unity skips Samples~ itself, but a sample's files keep their GUIDs when they are copied into a project."""
    return (path for path in sorted(PACKAGE.rglob("*")) if not re.search(r"^\.|~$|\.meta$", path.name))


def meta_text(asset: Path) -> str:
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"org.headwise.unity/{asset.relative_to(PACKAGE).as_posix()}").hex
    if asset.is_dir():
        importer, settings = "folderAsset: yes\nDefaultImporter", ""
    elif PLUGINS in asset.parents:
        importer, settings = "PluginImporter", PLUGIN + _platform_data(*PLATFORMS[asset.parent.name])
    else:
        importer, settings = IMPORTERS[asset.suffix], SCRIPT if asset.suffix == ".cs" else ""
    return f"fileFormatVersion: 2\nguid: {guid}\n{importer}:\n  externalObjects: {{}}\n{settings}{ENDING}"


def _platform_data(group: str, platform: str, cpu: str, editor: str | None) -> str:
    """Every platform is listed, since two libraries of one name that are both enabled break a build."""
    excluded = {f"Exclude {other}": int(other != platform) for _, other, *_ in PLATFORMS.values()}
    excluded |= {"Exclude Editor": int(not editor), "Exclude Win": 1}
    in_editor = {"CPU": cpu if editor else "AnyCPU", "DefaultValueInitialized": "true", "OS": editor or "AnyOS"}
    items = [
        _item("'': Any", False, excluded),
        _item("Any: ", False, {}),
        _item("Editor: Editor", bool(editor), in_editor),
    ]
    for other_group, other, *_ in [*PLATFORMS.values(), ("Standalone", "Win")]:
        ours = other == platform
        items.append(
            _item(f"{other_group}: {other}", ours, {"CPU": cpu if ours else "ARMv7" if other == "Android" else "None"})
        )
    return "".join(items)


def _item(key: str, enabled: bool, settings: dict[str, int] | dict[str, str]) -> str:
    lines = "".join(f"\n        {name}: {value}" for name, value in sorted(settings.items())) or " {}"
    return f"  - first:\n      {key}\n    second:\n      enabled: {int(enabled)}\n      settings:{lines}\n"


def update() -> None:
    for meta in PACKAGE.rglob("*.meta"):
        if not meta.with_suffix("").exists():
            meta.unlink()
    for asset in assets():
        if not (meta := asset.with_name(asset.name + ".meta")).exists():
            meta.write_text(meta_text(asset), newline="\n")


if __name__ == "__main__":
    update()
