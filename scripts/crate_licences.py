"""Prints the licences of the crates inside Yinzi's binaries, which must travel with them."""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LICENCE_FILE = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def cargo(arguments: str) -> str:
    command = ["cargo", *arguments.split(), "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def main() -> None:
    # Unlike `cargo metadata`, the tree leaves out the optional crates that no feature turns on.
    tree = cargo("tree --edges normal,no-proc-macro --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata --format-version 1 --filter-platform host-tuple"))
    lines = ["Yinzi's binaries hold code and data from these Rust crates.", ""]
    owners: dict[str, list[str]] = {}
    for crate in crates["packages"]:
        # Those with no source are ours.
        if not crate["source"] or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        lines.append(f"{crate['name']} {crate['version']}: {crate['license']}")
        folder = Path(crate["manifest_path"]).parent
        for file in sorted([*folder.glob("*"), *folder.glob("*/*")]):
            if file.is_file() and LICENCE_FILE.match(file.name) and file.suffix != ".rs":
                name = f"{crate['name']}/{file.relative_to(folder).as_posix()}"
                text = file.read_text(encoding="utf-8", errors="replace").strip()
                owners.setdefault(text, []).append(name)
    for text, names in owners.items():
        lines += ["", *(f"==> {name} <==" for name in names), "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
