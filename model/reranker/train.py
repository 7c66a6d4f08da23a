#!/usr/bin/env python3
"""Trains the reranker's adapter. Run it again with the same work folder to resume."""

import argparse
import json
import math
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
import yinzi
from clauses import type_clause
from held_out import draw_clauses, train_first_pass
from lists import Lesson, lessons
from network import ROW_SLOTS, Batch, Network, base_folder
from safetensors.torch import save_file
from slots import Vocabulary
from torch import Tensor, nn

ROWS_PER_STEP = 7
LEARNING_RATE = 5e-4
MIXER_LEARNING_RATE = 5e-3
WARM_UP_STEPS = 25
# Where in the schedule a finished run starts again.
FURTHER_PROGRESS = 0.25
CLAUSES_PER_ROUND = 1000
CHECKPOINT_SECONDS = 120
# In slots. A gap in a row below the second would seldom be filled.
SHORTEST_QUESTION = 4
USEFUL_GAP = 7
# Clauses of this many characters or more share a mixing weight.
LENGTH_CLASSES = 5


class Mixer(nn.Module):
    """Weighs the two passes, so that the adapter learns only what the first does not know."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.tensor(math.log(1.8)))
        self.second = nn.Parameter(torch.tensor(math.log(0.4)))
        self.by_length = nn.Parameter(torch.zeros(2, LENGTH_CLASSES))

    def forward(self, lesson: Lesson, logits: Tensor) -> Tensor:
        own = self.by_length[int(lesson.has_context), min(lesson.length, LENGTH_CLASSES) - 1]
        return self.first.exp() * torch.tensor(lesson.scores) + (self.second + own).exp() * logits


def pack(waiting: list[Lesson]) -> Iterator[list[list[Lesson]]]:
    """Takes full batches of rows out of `waiting`."""
    while len(waiting) >= ROWS_PER_STEP * ROW_SLOTS // SHORTEST_QUESTION:
        rows = []
        for _ in range(ROWS_PER_STEP):
            row: list[Lesson] = []
            room = ROW_SLOTS
            for lesson in list(waiting):
                left = room - len(lesson.question.slots)
                if left in (0, 1) or left >= USEFUL_GAP or (left > 0 and not row):
                    row.append(lesson)
                    room = left
            taken = {id(lesson) for lesson in row}
            waiting[:] = [lesson for lesson in waiting if id(lesson) not in taken]
            rows.append(row)
        yield rows


class Trainer:
    def __init__(self, base: Path, work: Path) -> None:
        torch.manual_seed(0)
        is_fast = torch.cpu.get_capabilities().get("avx512_bf16", False)
        self.network = Network(base, torch.bfloat16 if is_fast else torch.float32)
        self.mixer = Mixer()
        self.modules = nn.ModuleList([self.network, self.mixer])
        groups = [{"params": module.parameters()} for module in self.modules]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
        self.checkpoint = work / "checkpoint.pt"
        self.steps = self.rounds = self.lessons = 0
        # How much of the schedule is behind, from 0 to 1.
        self.progress = 0.0
        self.recent: list[tuple[float, bool, bool]] = []
        if self.checkpoint.exists():
            state = torch.load(self.checkpoint)
            self.modules.load_state_dict(state["modules"])
            self.optimiser.load_state_dict(state["optimiser"])
            self.steps, self.rounds, self.lessons, self.progress = state["counts"]

    def step(self, rows: list[list[Lesson]]) -> None:
        self.steps += 1
        rate = min(self.steps / WARM_UP_STEPS, 1) * (1 - self.progress)
        peaks = (LEARNING_RATE, MIXER_LEARNING_RATE)
        for group, peak in zip(self.optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * rate
        batch = [lesson for row in rows for lesson in row]
        logits = self.network(Batch.of([[lesson.question for lesson in row] for row in rows]))
        losses = []
        for lesson, own in zip(batch, logits.split([len(it.scores) for it in batch]), strict=True):
            scores = self.mixer(lesson, own).log_softmax(0)
            losses.append(-scores[torch.tensor(lesson.is_best)].logsumexp(0))
            is_right = lesson.is_best[int(scores.argmax())]
            self.recent.append((losses[-1].item(), lesson.is_best[0], is_right))
        self.optimiser.zero_grad()
        torch.autograd.backward(torch.stack(losses).mean())
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.lessons += len(batch)

    def save(self) -> None:
        state = {
            "modules": self.modules.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "counts": (self.steps, self.rounds, self.lessons, self.progress),
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)
        save_file(self.network.adapter(), partial)
        partial.replace(self.checkpoint.with_name("adapter.safetensors"))

    def report(self) -> str:
        """Figures on lists that had not been seen when they were scored."""
        loss, before, after = torch.tensor(self.recent).mean(0).tolist()
        self.recent.clear()
        return (
            f"{self.progress:.0%}: {self.lessons} lists in {time.process_time():.0f} s of CPU, "
            f"loss {loss:.3f}, right {before:.1%} before and {after:.1%} after, "
            f"weights {self.mixer.first.exp():.2f} and {self.mixer.second.exp():.2f}"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the default model's data")
    parser.add_argument("--work", type=Path, required=True, help="for checkpoints and the result")
    parser.add_argument("--minutes", type=float, default=180, help="how long from now to end")
    parser.add_argument("--yinzi", type=Path, default=Path("target/release/yinzi"))
    parser.add_argument("--first-pass", type=Path, help="a model that has not counted the sources")
    parser.add_argument("--further", action="store_true", help="go on after a finished run")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    deadline = time.time() + 60 * args.minutes
    torch.set_num_threads(args.threads)
    args.work.mkdir(parents=True, exist_ok=True)
    first_pass = args.first_pass or train_first_pass(args.yinzi, args.data, args.work)
    clauses = json.loads(draw_clauses(args.data, args.work).read_bytes())
    model, base = yinzi.Model(first_pass), base_folder()
    vocabulary, trainer = Vocabulary(base / "vocab.txt"), Trainer(base, args.work)
    if args.further and trainer.progress >= 1:
        trainer.progress = FURTHER_PROGRESS

    # The rate falls with the clock, so that training ends annealed on any share of the processor.
    started = saved = time.time()
    remaining = 1 - trainer.progress
    waiting: list[Lesson] = []
    while trainer.progress < 1:
        rng = random.Random(trainer.rounds)
        start = trainer.rounds * CLAUSES_PER_ROUND % len(clauses)
        drawn = clauses[start : start + CLAUSES_PER_ROUND]
        typed = [type_clause(text, context, rng) for text, context in drawn]
        waiting += lessons(model, vocabulary, typed, rng)
        trainer.rounds += 1
        for rows in pack(waiting):
            trainer.step(rows)
            time_left = max(deadline - time.time(), 0) / max(deadline - started, 1)
            trainer.progress = 1 - remaining * time_left
            if trainer.progress >= 1 or time.time() - saved > CHECKPOINT_SECONDS:
                trainer.save()
                print(trainer.report(), flush=True)
                saved = time.time()
            if trainer.progress >= 1:
                break


if __name__ == "__main__":
    main()
