"""Turns a list of rival conversions into the network's input.

src/rerank/question.rs does the same, but matches rivals of different lengths by their keys.
"""

import math
import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

UNIT = re.compile(r"[A-Za-z0-9]+|\S")
# The most that a doubtful slot moves toward [MASK], and the doubt at which it gets there.
MASK_SHARE = 0.3
FULL_DOUBT = 0.5


class Kind(IntEnum):
    """What a rival has at a slot, besides its token."""

    PLAIN = 0
    SHORTER = 1
    LONGER = 2
    FOREIGN = 3


Choice = tuple[int, Kind]


class Vocabulary:
    def __init__(self, path: Path) -> None:
        tokens = path.read_text(encoding="utf-8").split("\n")
        self._ids = {token: index for index, token in enumerate(tokens)}
        self.unknown, self.start, self.end, self.mask = (
            self._ids[f"[{name}]"] for name in ("UNK", "CLS", "SEP", "MASK")
        )

    def choices(self, text: str) -> list[Choice]:
        """One for each character, or run of ASCII letters and digits."""
        found = []
        for unit in UNIT.findall(text):
            token = self._ids.get(unit.lower() if unit.isascii() else unit, self.unknown)
            is_foreign = unit.isascii() or token == self.unknown
            found.append((token, Kind.FOREIGN if is_foreign else Kind.PLAIN))
        return found


def align(best: list[Choice], rival: list[Choice]) -> list[Choice]:
    """The rival's choice at each of the best conversion's slots, by least edit distance."""
    if len(rival) == len(best):
        return rival
    cost = [[i + j for j in range(len(rival) + 1)] for i in range(len(best) + 1)]
    for i, ours in enumerate(best):
        for j, theirs in enumerate(rival):
            replaced = cost[i][j] + (ours != theirs)
            cost[i + 1][j + 1] = min(replaced, cost[i][j + 1] + 1, cost[i + 1][j] + 1)
    aligned, i, j = list(best), len(best), len(rival)
    longer = []
    while i or j:
        if i and j and cost[i][j] == cost[i - 1][j - 1] + (best[i - 1] != rival[j - 1]):
            i, j = i - 1, j - 1
            aligned[i] = rival[j]
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
            aligned[i] = (best[i][0], Kind.SHORTER)
        else:
            j -= 1
            longer.append(min(i, len(best) - 1))
    for slot in longer:
        aligned[slot] = (aligned[slot][0], Kind.LONGER)
    return aligned


@dataclass
class Slot:
    """One place of the input."""

    # The share of each token's embedding.
    tokens: list[tuple[int, float]]
    # Whether it is disputed, its doubt, and the share of each kind but the plain one.
    signals: list[float]


SIGNALS = 2 + len(Kind) - 1


@dataclass
class Question:
    """A list of rivals, ready for the network."""

    slots: list[Slot]
    # For each rival, its choice at each disputed slot, as (slot, token, kind).
    choices: list[list[tuple[int, int, int]]]


def ask(vocabulary: Vocabulary, context: list[int], rivals: list[tuple[str, float]]) -> Question:
    """`rivals` has texts and their first-pass scores, best first."""

    def certain(tokens: list[int]) -> list[Slot]:
        return [Slot([(token, 1.0)], [0.0] * SIGNALS) for token in tokens]

    best = vocabulary.choices(rivals[0][0])
    aligned = [align(best, vocabulary.choices(text)) for text, _ in rivals]
    # Scores are in log10 units, so these are flatter than the posteriors, and keep rivals in view.
    weights = [math.exp(score - rivals[0][1]) for _, score in rivals]
    total = sum(weights)
    question = Question(certain([vocabulary.start, *context]), [[] for _ in rivals])
    for column in zip(*aligned, strict=True):
        if len(set(column)) == 1:
            question.slots += certain([column[0][0]])
            continue
        shares: dict[Choice, float] = {}
        kinds = [0.0] * len(Kind)
        for choices, choice, weight in zip(question.choices, column, weights, strict=True):
            choices.append((len(question.slots), choice[0], choice[1]))
            shares[choice] = shares.get(choice, 0.0) + weight / total
            kinds[choice[1]] += weight / total
        doubt = 1 - max(shares.values())
        masked = MASK_SHARE * min(doubt / FULL_DOUBT, 1.0)
        tokens = [(token, share * (1 - masked)) for (token, _), share in shares.items()]
        question.slots.append(Slot([*tokens, (vocabulary.mask, masked)], [1.0, doubt, *kinds[1:]]))
    # The mask stands for what follows: the text may go on.
    question.slots += certain([vocabulary.mask, vocabulary.end])
    return question
