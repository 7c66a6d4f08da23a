"""What the engines are given to type."""

from dataclasses import dataclass
from pathlib import Path

LONG_KEYS = 60


@dataclass(frozen=True)
class Clause:
    syllables: list[str]
    text: str

    def keys(self, initials: bool = False) -> str:
        """The keys as people press them, with an apostrophe before a, o and e."""
        spelt = (syllable[0] if initials else syllable for syllable in self.syllables)
        return "".join("'" * (it[0] in "aoe") + it for it in spelt).lstrip("'")


def read_rows(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(path.read_text("utf-8-sig").splitlines(), 1)
    return [(number, line) for number, line in lines if line.strip() and line[0] != "#"]


def read_set(path: Path) -> list[Clause]:
    clauses = []
    for number, line in read_rows(path):
        pinyin, text, *_ = (line + "\t").split("\t")
        if not text or len(pinyin.split()) != len(text):
            raise SystemExit(f"{path}:{number}: expected syllables, a tab, and as many characters")
        clauses.append(Clause(pinyin.lower().split(), text))
    if not clauses:
        raise SystemExit(f"{path}: there are no clauses")
    return clauses


def read_sets(folder: Path) -> dict[str, list[Clause]]:
    """FOLDER/sets/*.tsv, but for a list of their sources."""
    paths = [path for path in sorted(folder.glob("sets/*.tsv")) if path.stem != "SOURCES"]
    if not paths:
        raise SystemExit(f"{folder}/sets has no .tsv file")
    return {path.stem: read_set(path) for path in paths}


def read_keys(folder: Path, clauses: list[Clause]) -> dict[str, list[str]]:
    """FOLDER/keys/STYLE.txt or, for a style that has no file, keys made from the clauses."""
    sample = clauses[:: max(1, len(clauses) // 500)]
    runs = [Clause([], "")]
    for clause in sample:
        if len(runs[-1].keys()) >= LONG_KEYS:
            runs.append(Clause([], ""))
        runs[-1].syllables.extend(clause.syllables)
    keys = {
        "full": [clause.keys() for clause in sample],
        "initials": [clause.keys(initials=True) for clause in sample],
        "long": [run.keys() for run in runs],
    }
    for style in keys:
        if (path := folder / "keys" / f"{style}.txt").exists():
            keys[style] = [line.strip() for _, line in read_rows(path)]
    return keys
