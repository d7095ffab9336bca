"""Prints the licences of the crates and npm packages that a release is built from."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WORKSPACES = [".", "hosts/godot", "hosts/python", "hosts/web"]
# The playground's packages are bundled into it, so to npm they are only for development.
NPM_QUERIES = {"hosts/web": "[name^=@codemirror], [name^=@codemirror] *", "tools/editors/vscode": ".prod:not(:root)"}


def printed(folder: str, *command: str) -> Any:
    return json.loads(subprocess.run(command, cwd=ROOT / folder, check=True, stdout=subprocess.PIPE).stdout)


def packages() -> Iterator[tuple[str, Path]]:
    """A line about each, and its folder."""
    for folder in WORKSPACES:
        for crate in printed(folder, "cargo", "metadata", "--locked", "--format-version=1")["packages"]:
            if crate["source"]:
                line = f"{crate['name']} {crate['version']} ({crate['license']}), from {crate['repository'] or 'crates.io'}"
                yield line, Path(crate["manifest_path"]).parent
    for folder, query in NPM_QUERIES.items():
        for package in printed(folder, "npm", "query", query):
            yield f"{package['name']} {package['version']} ({package['license']}), from npm", Path(package["realpath"])


def main() -> None:
    users: dict[str, set[str]] = defaultdict(set)
    for line, folder in packages():
        files = [path for path in folder.iterdir() if path.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        texts = [path.read_text(errors="replace").strip() for path in sorted(files) if path.is_file()]
        for text in texts or ["Their licences are with their sources."]:
            users[text].add(line)
    print("Ledger is built from Rust's standard library (MIT OR Apache-2.0) and these packages, unchanged.")
    for text, lines in users.items():
        print("", "=" * 80, *sorted(lines), "", text, sep="\n")


main()
