"""unity_metas.py PACKAGE: writes a `.meta` for all in a Unity package, since Unity passes over what has none."""

import hashlib
import sys
from pathlib import Path

# Unity's names for a system: as the editor's, and as a player.
SYSTEMS = {"linux": ("Linux", "Linux64"), "macos": ("OSX", "OSXUniversal"), "windows": ("Windows", "Win64")}
CPUS = {"x86_64": "x86_64", "aarch64": "ARM64", "universal": "AnyCPU"}


def platform_entry(name: str, is_enabled: bool, settings: dict[str, str]) -> str:
    lines = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
    return f"  - first:\n      {name}\n    second:\n      enabled: {int(is_enabled)}\n      settings:{lines}\n"


def plugin_settings(platform: str) -> str:
    system, cpu = platform.split("-")
    editor, player = SYSTEMS[system]
    # Unity has neither an editor nor a desktop player for Linux on Arm.
    is_used = platform != "linux-aarch64"
    return (
        "PluginImporter:\n  serializedVersion: 2\n  platformData:\n"
        + platform_entry("Any: ", False, {})
        + platform_entry("Editor: Editor", is_used, {"CPU": CPUS[cpu], "DefaultValueInitialized": "true", "OS": editor})
        + platform_entry(f"Standalone: {player}", is_used, {"CPU": CPUS[cpu]})
    )


def main(package: Path) -> None:
    for path in list(package.rglob("*")):
        name = path.relative_to(package)
        # Scenes refer to a script by this, so it must be the same in every release.
        guid = hashlib.sha256(f"ledger/{name.as_posix()}".encode()).hexdigest()[:32]
        if path.is_dir():
            rest = "folderAsset: yes\n"
        else:
            rest = plugin_settings(name.parts[1]) if name.parts[0] == "Plugins" else ""
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{rest}")


main(Path(sys.argv[1]))
