"""Puts the shared library in the wheel: the one at $YINZI_LIBRARY, or else a release build."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_library(project: Path) -> str:
    command = "cargo build --release --locked --lib --message-format=json-render-diagnostics"
    output = subprocess.check_output(command.split(), cwd=project, encoding="utf-8")
    files = (file for line in output.splitlines() for file in json.loads(line).get("filenames", []))
    names = {"libyinzi.so", "libyinzi.dylib", "yinzi.dll"}
    return str(next(file for file in files if Path(file).name in names))


class LibraryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = os.environ.get("YINZI_LIBRARY") or build_library(Path(self.root).parent)
        build_data["force_include"][library] = "yinzi/libyinzi" + (
            ".dll" if os.name == "nt" else ".so"
        )
        # ctypes ties the wheel to a platform, but to no version of Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(tag=f"py3-none-{platform}", pure_python=False)
