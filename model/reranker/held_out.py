"""The text that the adapter learns from, and a first pass that has not counted it."""

import json
import random
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from clauses import sample

MODEL_FOLDER = Path(__file__).resolve().parent.parent


def _read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((MODEL_FOLDER / name).read_text(encoding="utf-8"))


def _files(data: Path, names: list[str]) -> list[Path]:
    paths = [data / _anchored(name) for name in names]
    return [file for path in paths for file in sorted(path.glob("*.txt")) or [path]]


def _anchored(value: Any) -> Any:
    """Makes the paths of the repository's own files absolute, in any part of a recipe."""
    if isinstance(value, dict):
        return {key: _anchored(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_anchored(item) for item in value]
    is_own = isinstance(value, str) and value.startswith("written/")
    return str(MODEL_FOLDER / value) if is_own else value


def draw_clauses(data: Path, work: Path) -> Path:
    """A file of shuffled clauses with their contexts. It is made once, so a run can resume."""
    path = work / "clauses.json"
    if not path.exists():
        rng, clauses = random.Random(0), []
        for source in _read_toml("reranker/sources.toml")["source"]:
            clauses += sample(_files(data, source["text"]), source["clauses"], rng)
        rng.shuffle(clauses)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(clauses, ensure_ascii=False), encoding="utf-8")
        partial.replace(path)
    return path


def train_first_pass(yinzi: Path, data: Path, work: Path) -> Path:
    """The default model's recipe without the adapter's sources, trained unless it already is."""
    model, recipe_file = work / "first-pass.yinzi", work / "first-pass.toml"
    if not model.exists():
        sources = _read_toml("reranker/sources.toml")["source"]
        held_out = {name for source in sources for name in source["text"]}
        recipe = _read_toml("recipe.toml")
        for source in recipe["source"]:
            if "text" in source:
                source["text"] = [name for name in source["text"] if name not in held_out]
        recipe["source"] = [source for source in recipe["source"] if source.get("text") != []]
        recipe_file.write_text(tomli_w.dumps(_anchored(recipe)), encoding="utf-8")
        command = [yinzi, "train", "--recipe", recipe_file, "--data", data, "--out", model]
        subprocess.run(list(map(str, command)), check=True)
    return model
