#!/usr/bin/env python3
"""Compare the pure character-level CRF with a character bigram and with CRFsuite.

    pure_crf.py YINZI TEXT [--characters N] [--small N]

TEXT is raw Chinese in UTF-8. pypinyin gives it readings. Every twentieth line is kept for testing,
and every engine gets the test clauses already split into syllables.
Needs: pip install pypinyin python-crfsuite
"""

import argparse
import math
import re
import resource
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import pycrfsuite  # type: ignore[import-untyped, import-not-found, unused-ignore]
import pypinyin  # type: ignore[import-not-found, unused-ignore]

Clause = list[tuple[str, str]]  # syllable and character
Converter = Callable[[list[list[str]]], list[str]]

# The rows that Yinzi's default templates look at. Both engines also see the previous label.
TEMPLATES = [(-2,), (-1,), (0,), (1,), (2,), (-2, -1), (-1, 1), (1, 2)]
DISCOUNT = 0.75
TEST_CLAUSES = 4000


def read_clauses(path: Path, characters: int) -> tuple[list[Clause], list[Clause]]:
    train: list[Clause] = []
    test: list[Clause] = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines()):
        for text in re.findall("[一-鿿]{1,40}", line):
            syllables = pypinyin.lazy_pinyin(text)
            if len(syllables) == len(text) and all(re.fullmatch("[a-z]+", s) for s in syllables):
                is_test = number % 20 == 0
                (test if is_test else train).append(list(zip(syllables, text, strict=True)))
                characters -= 0 if is_test else len(text)
        if characters <= 0:
            return train, test[:: max(1, len(test) // TEST_CLAUSES)]
    raise SystemExit(f"{path}: {characters} characters short")


def train_bigram(clauses: list[Clause]) -> Converter:
    """Interpolated Kneser-Ney over syllable-character pairs, decoded exactly."""
    edge = ("", "")
    following: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for clause in clauses:
        for previous, pair in zip([edge, *clause], [*clause, edge], strict=True):
            following[previous][pair] += 1
    contexts = Counter(pair for counts in following.values() for pair in counts)
    totals = {previous: counts.total() for previous, counts in following.items()}
    types = contexts.total()
    homophones = defaultdict(list)
    for pair in contexts:
        homophones[pair[0]].append(pair)

    def log_prob(previous: tuple[str, str], pair: tuple[str, str]) -> float:
        lower = contexts.get(pair, 1) / types
        if previous not in totals:
            return math.log(lower)
        seen = max(following[previous][pair] - DISCOUNT, 0)
        return math.log((seen + DISCOUNT * len(following[previous]) * lower) / totals[previous])

    def convert(syllables: list[str]) -> str:
        paths = {edge: (0.0, "")}
        for syllable in [*syllables, ""]:
            paths = {
                pair: max((s + log_prob(p, pair), text + pair[1]) for p, (s, text) in paths.items())
                for pair in homophones.get(syllable) or [(syllable, "?")]
            }
        return paths[edge][1]

    return lambda inputs: [convert(syllables) for syllables in inputs]


def train_crfsuite(clauses: list[Clause], folder: Path, algorithm: str) -> Converter:
    def features(syllables: list[str]) -> list[list[str]]:
        padded = ["_", "_", *syllables, "_", "_"]
        return [
            [f"{rows}:" + "/".join(padded[at + 2 + row] for row in rows) for rows in TEMPLATES]
            for at in range(len(syllables))
        ]

    trainer = pycrfsuite.Trainer(algorithm=algorithm, verbose=False)
    trainer.set_params({"c2": 0.1, "max_iterations": 50})
    for clause in clauses:
        trainer.append(features([s for s, _ in clause]), [c + s for s, c in clause])
    trainer.train(str(folder / "crfsuite"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "crfsuite"))
    return lambda inputs: ["".join(label[0] for label in tagger.tag(features(s))) for s in inputs]


def train_yinzi(clauses: list[Clause], folder: Path, yinzi: str) -> Converter:
    corpus, model = folder / "corpus.tsv", folder / "pure.yinzi"
    rows = ("".join(f"{s}\t{c}\n" for s, c in clause) + "\n" for clause in clauses)
    corpus.write_text("".join(rows), encoding="utf-8")
    subprocess.run([yinzi, "train", "--pure", "--out", model, corpus], check=True)

    def convert(inputs: list[list[str]]) -> list[str]:
        keys = "".join("'".join(syllables) + "\n" for syllables in inputs)
        command = [yinzi, "convert", "--model", str(model)]
        return subprocess.check_output(command, input=keys, encoding="utf-8").splitlines()

    return convert


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(name: str, train: Callable[[], Converter], test: list[Clause]) -> None:
    start = cpu_seconds()
    convert = train()
    seconds = cpu_seconds() - start
    answers = convert([[s for s, _ in clause] for clause in test])
    right = sum(
        found == pair[1]
        for answer, clause in zip(answers, test, strict=True)
        for found, pair in zip(answer, clause, strict=False)
    )
    accuracy = 100 * right / sum(map(len, test))
    print(f"{name:<24}{accuracy:6.2f}% of characters {seconds:8.1f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the pure CRF with its peers.")
    parser.add_argument("yinzi")
    parser.add_argument("text", type=Path)
    parser.add_argument("--characters", type=int, default=1_000_000, help="against the bigram")
    parser.add_argument("--small", type=int, default=3000, help="against CRFsuite")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.small:
            train, _ = read_clauses(args.text, args.small)
            _, test = read_clauses(args.text, 20 * args.small)
            print(f"{args.small} characters; {sum(map(len, test))} to test")
            report("Yinzi", lambda: train_yinzi(train, folder, args.yinzi), test)
            report("CRFsuite", lambda: train_crfsuite(train, folder, "lbfgs"), test)
        if args.characters:
            train, test = read_clauses(args.text, args.characters)
            print(f"{args.characters} characters; {sum(map(len, test))} to test")
            report("character bigram", lambda: train_bigram(train), test)
            report("Yinzi", lambda: train_yinzi(train, folder, args.yinzi), test)


if __name__ == "__main__":
    main()
