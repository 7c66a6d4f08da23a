"""Draws clauses from text and types them as people do."""

import lzma
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import rjieba
from pypinyin import lazy_pinyin

HAN = "\u4e00-\u9fff"
CLAUSE = re.compile(f"[{HAN}A-Za-z]*[{HAN}][{HAN}A-Za-z]*")
LATIN_OR_HAN = re.compile(f"[A-Za-z]+|[{HAN}]+")
MAX_CLAUSE_CHARACTERS = 28
MAX_CONTEXT_CHARACTERS = 200

FRAGMENT_SHARE = 0.22
CONTEXT_SHARE = 0.36
STYLE_SHARES = {"full": 86, "mixed": 10, "slip": 3, "initials": 1}
ABBREVIATED_SHARE = 0.3
KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


@dataclass(frozen=True)
class Clause:
    keys: str
    text: str
    context: str


def _lines(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        data = path.read_bytes()
        yield from (lzma.decompress(data) if path.suffix == ".xz" else data).decode().splitlines()


def sample(paths: list[Path], count: int, rng: random.Random) -> list[tuple[str, str]]:
    """Up to `count` different clauses, each with the rest of its line before it."""
    lines = list(_lines(paths))
    rng.shuffle(lines)
    found: dict[str, str] = {}
    for line in lines:
        for match in CLAUSE.finditer(line):
            if len(match[0]) <= MAX_CLAUSE_CHARACTERS:
                found.setdefault(match[0], line[: match.start()][-MAX_CONTEXT_CHARACTERS:])
        if len(found) >= count:
            break
    return list(found.items())[:count]


def _slip(keys: str, rng: random.Random) -> str:
    """Swaps two keys, or hits a neighbour."""
    at = rng.randrange(len(keys))
    row = next((row for row in KEYBOARD_ROWS if keys[at] in row), None)
    if row is None or rng.random() < 0.4:
        return keys[:at] + keys[at : at + 2][::-1] + keys[at + 2 :]
    column = row.index(keys[at])
    neighbours = row[max(column - 1, 0) : column] + row[column + 1 : column + 2]
    return keys[:at] + rng.choice(neighbours) + keys[at + 1 :]


def type_clause(text: str, context: str, rng: random.Random) -> Clause:
    """The clause, or a word or two of it, in some style and with or without its context."""
    runs = [run if run.isascii() else lazy_pinyin(run) for run in LATIN_OR_HAN.findall(text)]
    spellings = [spelling for run in runs for spelling in run]
    start, end = 0, len(text)
    if rng.random() < FRAGMENT_SHARE:
        words = rjieba.cut(text)
        first = rng.randrange(len(words))
        start = len("".join(words[:first]))
        end = len("".join(words[: first + rng.choice((1, 2, 2))]))
    [style] = rng.choices(list(STYLE_SHARES), list(STYLE_SHARES.values()))
    keys = ""
    for character, spelling in zip(text[start:end], spellings[start:end], strict=False):
        if keys and not character.isascii() and spelling[0] in "aeo" and rng.random() < 0.85:
            keys += "'"
        is_cut = style == "initials" or (style == "mixed" and rng.random() < ABBREVIATED_SHARE)
        keys += spelling[0] if is_cut else spelling
    if style == "slip" and keys:
        keys = _slip(keys, rng)
    has_context = rng.random() < CONTEXT_SHARE
    return Clause(keys.lower(), text[start:end], context + text[:start] if has_context else "")
