"""Puts the Rust source in the sdist, and the shared library and the licences in the wheel.

The library is the one at $YINZI_LIBRARY, or else a release build.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "model/LICENSE", "model/NOTICE.md"]
CRATE_LICENCES = "scripts/crate_licences.py"
# What building the library reads. The sdist has it under rust/.
RUST_SOURCE = [
    *["Cargo.lock", "Cargo.toml", "build.rs", "patches", "src"],
    *["model/default.yinzi", CRATE_LICENCES, *LICENCES],
]
# Of the libraries that manylinux promises, those that Rust's standard library uses.
SYSTEM_LIBRARY = re.compile(r"(ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt))\.so\.\d")
OLDEST_GLIBC = (2, 17)
PROCESSORS = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}


def build_library(project: Path) -> str:
    if not shutil.which("cargo"):
        sys.exit("Building Yinzi needs Rust 1.95 or later, but cargo is not on the PATH")
    command = "cargo build --release --locked --lib --message-format=json-render-diagnostics"
    output = subprocess.check_output(command.split(), cwd=project, encoding="utf-8")
    files = (file for line in output.splitlines() for file in json.loads(line).get("filenames", []))
    names = {"libyinzi.so", "libyinzi.dylib", "yinzi.dll"}
    return str(next(file for file in files if Path(file).name in names))


def glibc_of(version: str) -> tuple[int, ...]:
    """The release of glibc that brought a symbol version, such as GLIBC_2.3.4."""
    number = version.removeprefix("GLIBC_").replace("ABI_DT_RELR", "2.36")
    if not number[0].isdigit():
        # Other named versions are younger still. The system that linked the library has them.
        number = platform.libc_ver()[1]
    return tuple(map(int, number.split(".")[:2]))


def manylinux_tag(library: str) -> str | None:
    """The oldest manylinux that can load the library, if any can."""
    from elftools.elf.elffile import ELFFile  # type: ignore[import-not-found,unused-ignore]

    with open(library, "rb") as file:
        elf: Any = ELFFile(file)
        needed = [tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
        processor = PROCESSORS.get(elf["e_machine"])
        if not processor or not all(map(SYSTEM_LIBRARY.fullmatch, needed)):
            return None
        files = elf.get_section_by_name(".gnu.version_r").iter_versions()
        versions = [version.name for _, entries in files for version in entries]
    major, minor = max(OLDEST_GLIBC, *(glibc_of(it) for it in versions if it.startswith("GLIBC_")))
    return f"manylinux_{major}_{minor}_{processor}"


def platform_tag(library: str) -> str:
    tag = manylinux_tag(library) if sys.platform == "linux" else None
    return tag or sysconfig.get_platform().replace("-", "_").replace(".", "_")


class LibraryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        project = here / "rust" if (here / "PKG-INFO").exists() else here.parent
        files = build_data["force_include"]
        self.scratch = tempfile.TemporaryDirectory()
        if self.target_name == "sdist":
            files.update({str(project / name): f"rust/{name}" for name in RUST_SOURCE})
            return

        library = os.environ.get("YINZI_LIBRARY") or build_library(project)
        files[library] = "yinzi/libyinzi" + (".dll" if os.name == "nt" else ".so")
        # ctypes ties the wheel to a platform, but to no version of Python.
        build_data.update(tag=f"py3-none-{platform_tag(library)}", pure_python=False)

        # The key license-files cannot name files above pyproject.toml.
        licences = f"yinzi-{self.metadata.version}.dist-info/licenses"
        files.update({str(project / name): f"{licences}/{name}" for name in LICENCES})
        if shutil.which("cargo"):
            crates = Path(self.scratch.name, "crates.txt")
            crates.write_bytes(subprocess.check_output([sys.executable, project / CRATE_LICENCES]))
            files[str(crates)] = f"{licences}/{crates.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
