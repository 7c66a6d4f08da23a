#!/usr/bin/env python3
"""Fits how much a trained adapter counts beside the default model, on test sets' odd lines."""

import argparse
import math
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import torch
import yinzi
from lists import MAX_RIVALS, first_pass
from safetensors.torch import load_file, save_file
from torch import Tensor

from train import LENGTH_CLASSES

# The library is run with this weight, and what it adds to each score gives back the logits.
TRIAL_WEIGHT = 0.15
# In log10 units. Past this lead, the first pass is almost never overruled.
GATE = 1.5


@dataclass
class Trial:
    scores: list[float]
    logits: list[float]
    right: int
    # Which weight it gets.
    group: int


def save(adapter: Path, out: Path, weights: list[float], sharpness: float) -> None:
    """The last tensor is `Mixing` in src/rerank/reranker.rs."""
    save_file(load_file(adapter) | {"mixing": torch.tensor([*weights, GATE, sharpness])}, out)


def _scores(composer: yinzi.Composer, keys: str, context: str) -> dict[str, float]:
    composer.clear()
    composer.context = context
    composer.type(keys)
    candidates = composer.candidates(MAX_RIVALS)
    # Words for the beginning are scored in another way, and follow the whole conversions.
    return {it.text: it.score for it in candidates if it.key_end == len(keys)}


def run_trials(model: yinzi.Model, reranker: yinzi.Reranker, rows: list[list[str]]) -> list[Trial]:
    plain, reranked = first_pass(model), first_pass(model)
    reranked.set_reranker(reranker)
    trials = []
    for number, (pinyin, text, *rest) in enumerate(rows):
        syllables = ("'" * (it[0] in "aeo") + it for it in pinyin.split())
        keys, context = "".join(syllables).lstrip("'"), "".join(rest) if number % 2 else ""
        before, after = _scores(plain, keys, context), _scores(reranked, keys, context)
        texts = [it for it in before if it in after]
        logits = [(after[it] - before[it]) / TRIAL_WEIGHT for it in texts]
        if text in texts and max(logits) - min(logits) > 1e-3:
            group = bool(context) * LENGTH_CLASSES + min(len(text), LENGTH_CLASSES) - 1
            trials.append(Trial([before[it] for it in texts], logits, texts.index(text), group))
    return trials


def fit(trials: list[Trial]) -> tuple[list[float], float]:
    """The weights and the sharpness under which the right texts are likeliest."""

    def table(rows: list[list[float]], filler: float) -> Tensor:
        return torch.tensor([row + [filler] * (MAX_RIVALS - len(row)) for row in rows])

    scores = table([it.scores for it in trials], -1e3)
    logits = table([it.logits for it in trials], 0)
    right, groups = torch.tensor([(it.right, it.group) for it in trials]).T
    # Logarithms of the sharpness and of the common weight, then each group's departure from that.
    values = torch.zeros(2 + 2 * LENGTH_CLASSES, requires_grad=True)
    optimiser = torch.optim.LBFGS([values], max_iter=200, line_search_fn="strong_wolfe")

    def weights() -> Tensor:
        return TRIAL_WEIGHT * (values[1] + values[2:]).exp()

    def loss() -> Tensor:
        optimiser.zero_grad()
        sums = math.log(10) * values[0].exp() * (scores + weights()[groups, None] * logits)
        total = torch.nn.functional.cross_entropy(sums, right, reduction="sum")
        # A group with few clauses stays near the others.
        total = total + 4 * values[2:].square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call, unused-ignore]
    return weights().tolist(), values[0].exp().item()


def temper(trials: list[Trial], weights: list[float]) -> list[float]:
    """Halves or drops a weight where that gets more right, as it does for a word or two alone."""

    def right(group: int, weight: float) -> int:
        def winner(trial: Trial) -> int:
            sums = [s + weight * logit for s, logit in zip(trial.scores, trial.logits, strict=True)]
            return sums.index(max(sums))

        return sum(winner(trial) == trial.right for trial in trials if trial.group == group)

    tempered = list(weights)
    for group in reversed(range(len(weights))):
        if any(trial.group == group for trial in trials):
            choices = (weights[group], weights[group] / 2, 0.0)
            tempered[group] = max((right(group, weight), weight) for weight in choices)[1]
        elif (group + 1) % LENGTH_CLASSES:
            tempered[group] = tempered[group + 1]
    return tempered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path, help="from train.py")
    parser.add_argument("sets", type=Path, nargs="+", help="rows of pinyin, text and context")
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("adapter.safetensors"))
    parser.add_argument("--yinzi", type=Path, default=Path("target/release/yinzi"))
    parser.add_argument("--model", type=Path, help="in place of the default model")
    args = parser.parse_args()
    lines = (path.read_text(encoding="utf-8").splitlines()[::2] for path in args.sets)
    rows = [line.split("\t") for each in lines for line in each]
    with tempfile.TemporaryDirectory() as folder:
        adapter, file = Path(folder, "adapter"), Path(folder, "reranker")
        save(args.adapter, adapter, [TRIAL_WEIGHT] * 2 * LENGTH_CLASSES, 1.0)
        command = [args.yinzi, "reranker", "fetch", "--adapter", adapter, "--out", file]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        trials = run_trials(yinzi.Model(args.model), yinzi.Reranker(file), rows)
    weights, sharpness = fit(trials)
    weights = temper(trials, weights)
    save(args.adapter, args.out, weights, sharpness)
    print(
        f"{len(trials)} lists; sharpness {sharpness:.3f}; weights", *(f"{w:.3f}" for w in weights)
    )


if __name__ == "__main__":
    main()
