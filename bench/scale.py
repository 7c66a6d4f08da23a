#!/usr/bin/env python3
"""Measure how training's time and memory grow with the text.

    scale.py YINZI TEXT... [--megabytes N] [--memory-mib N] [--folder FOLDER]

TEXT is raw Chinese in UTF-8, perhaps in .xz files. The corpus is that text, filled up to its size
with lines that are spliced from it, so that new n-grams keep coming. Yinzi trains on every tenth
line, and then on all. Needs Linux, and: pip install numpy
"""

import argparse
import itertools
import lzma
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np  # type: ignore[import-not-found, unused-ignore]

LINE_CHARACTERS = 64
LINES_AT_ONCE = 50_000
# How often a spliced line goes on from another place that has the same character.
JUMP_CHANCE = 0.2

# A child begins with its parent's peak memory, so a small process of its own starts the trainer.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"""


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (lzma.decompress(data) if path.suffix == ".xz" else data).decode("utf-8-sig")


def spliced_lines(text: str) -> Iterator[str]:
    """Endless lines, each a walk through the text that jumps now and then."""
    units = np.frombuffer(text.replace("\n", "。").encode("utf-16-le"), dtype=np.uint16)
    units = units[(units < 0xD800) | (units > 0xDFFF)]  # A jump would part a surrogate pair.
    places = np.argsort(units, kind="stable")
    counts = np.bincount(units)
    starts = np.cumsum(counts) - counts
    random = np.random.default_rng(1)
    while True:
        at = random.integers(len(units), size=LINES_AT_ONCE)
        lines = np.full((LINES_AT_ONCE, LINE_CHARACTERS + 1), ord("\n"), dtype=np.uint16)
        for column in range(LINE_CHARACTERS):
            lines[:, column] = units[at]
            jumping = np.flatnonzero(random.random(LINES_AT_ONCE) < JUMP_CHANCE)
            last = lines[jumping, column]
            at[jumping] = places[starts[last] + random.integers(counts[last])]
            at = (at + 1) % len(units)
        yield from lines.tobytes().decode("utf-16-le").splitlines()


def write_corpora(sources: list[Path], size: float, tenth: Path, whole: Path) -> None:
    text = "\n".join(map(read_text, sources))
    with tenth.open("wb") as small, whole.open("wb") as large:
        for number, line in enumerate(itertools.chain(text.splitlines(), spliced_lines(text))):
            encoded = line.encode() + b"\n"
            if number % 10 == 0:
                small.write(encoded)
            size -= large.write(encoded)
            if size <= 0:
                return


def train(yinzi: str, corpus: Path, memory_mib: int) -> float:
    """Prints a row of the table, and returns the seconds of CPU."""
    model = corpus.with_suffix(".yinzi")
    command = [yinzi, "train", "--memory-mib", str(memory_mib), "--out", str(model), str(corpus)]
    measured = subprocess.check_output([sys.executable, "-c", MEASURE, *command])
    seconds, peak = map(float, measured.split())
    megabytes = corpus.stat().st_size / 1e6
    print(f"{megabytes:8.0f} MB {seconds:8.1f} s of CPU {peak:8.0f} MiB at the peak", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure training on a corpus and on its tenth.")
    parser.add_argument("yinzi")
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--megabytes", type=float, default=1000, help="the size of the corpus")
    parser.add_argument("--memory-mib", type=int, default=2048)
    parser.add_argument("--folder", type=Path, help="keep the corpora and the models here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = args.folder or Path(name)
        folder.mkdir(parents=True, exist_ok=True)
        corpora = folder / "tenth.txt", folder / "whole.txt"
        write_corpora(args.text, args.megabytes * 1e6, *corpora)
        small, large = (train(args.yinzi, corpus, args.memory_mib) for corpus in corpora)
        few, many = (corpus.stat().st_size for corpus in corpora)
        allowed = many * math.log(many) / (few * math.log(few))
        print(f"{large / small:.1f} times as long; n log n would be {allowed:.1f} times")


if __name__ == "__main__":
    main()
