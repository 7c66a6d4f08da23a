"""Measures Yinzi beside libime and sunpinyin, prints Markdown tables, and draws the plot."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import corpus
import plot

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "target"

Command = list[str]
Figures = dict[str, float]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=ROOT / "bench",
        help="holds sets/*.tsv (syllables, a tab, text) and perhaps keys/{full,initials,long}.txt;"
        " by default, a few sample clauses",
    )
    parser.add_argument("--rounds", type=int, default=3, help="timed runs, for their median")
    parser.add_argument("--reranker", type=Path, help="also measure Yinzi with this reranker")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs/accuracy-vs-time.svg")
    parser.add_argument(
        "--engine",
        action="append",
        default=[],
        nargs=2,
        metavar=("NAME", "COMMAND"),
        help="a further driver that speaks the protocol of bench/drivers/driver.h",
    )
    return parser.parse_args()


def build_drivers() -> dict[str, Command]:
    folder = TARGET / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    if not (link := folder / "libyinzi.so.0").is_symlink():
        link.symlink_to("../release/libyinzi.so")
    make = ["make", "--silent", "-C", "bench/drivers", f"BUILD={folder}"]
    cargo = ["cargo", "build", "--release", "--locked", "--lib", "--target-dir", str(TARGET)]
    for command in [*make, "packages"], cargo, make:
        if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit(1)
    # A mapped library's pages count as dirty until they are written out.
    os.sync()
    return {name: [str(folder / name.lower())] for name in ("Yinzi", "libime", "sunpinyin")}


def ask(command: Command, lines: list[str]) -> tuple[list[list[str]], str]:
    """A driver's candidates for each line, and its standard error."""
    with tempfile.TemporaryDirectory() as folder:
        typed = "".join(line + "\n" for line in lines).encode()
        done = subprocess.run(command, input=typed, capture_output=True, cwd=folder)
    pages = [page.split("\t") for page in done.stdout.decode(errors="replace").split("\n")[:-1]]
    report = done.stderr.decode(errors="replace")
    if done.returncode or len(pages) != len(lines):
        sys.exit(f"{command[0]} ended with {done.returncode} after {len(pages)} lines\n{report}")
    return pages, report


def measure_accuracy(command: Command, sets: dict[str, list[corpus.Clause]]) -> Figures:
    top1, top5 = {}, []
    for name, clauses in sets.items():
        pages, _ = ask(command, [clause.keys() for clause in clauses])
        pairs = list(zip(clauses, pages, strict=True))
        top1[name] = 100 * mean(clause.text == page[0] for clause, page in pairs)
        top5.append(100 * mean(clause.text in page for clause, page in pairs))
    return {**top1, "Mean": mean(top1.values()), "Mean top-5": mean(top5)}


def time_once(command: Command, keys: dict[str, list[str]]) -> Figures:
    reports = {
        style: json.loads(ask([*command, "--keys"], lines)[1].splitlines()[-1])
        for style, lines in keys.items()
    }
    figures = {
        f"{style} {figure} (µs)": report["key_us"]["wall"][figure]
        for style, report in reports.items()
        for figure in ("mean", "p99")
    }
    figures["Start-up (ms)"] = median(report["load_ms"]["wall"] for report in reports.values())
    figures["Private dirty (MiB)"] = reports["full"]["private_dirty_kib"] / 1024
    return figures


def measure_speed(
    engines: dict[str, Command], keys: dict[str, list[str]], rounds: int
) -> dict[str, Figures]:
    # The engines take turns, so that a busy spell slows them alike.
    runs = [{name: time_once(it, keys) for name, it in engines.items()} for _ in range(rounds)]
    return {
        name: {figure: median(run[name][figure] for run in runs) for figure in runs[0][name]}
        for name in engines
    }


def print_table(title: str, rows: dict[str, Figures]) -> None:
    columns = list(next(iter(rows.values())))
    print(f"{title}\n\n| Engine | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name, figures in rows.items():
        cells = (f"{value:,.{0 if value > 100 else 1}f}" for value in figures.values())
        print(f"| {name} | {' | '.join(cells)} |")
    print(flush=True)


def main() -> None:
    arguments = parse_arguments()
    sets = corpus.read_sets(arguments.folder)
    keys = corpus.read_keys(arguments.folder, [it for each in sets.values() for it in each])
    engines = build_drivers() | {name: shlex.split(it) for name, it in arguments.engine}
    if arguments.reranker:
        reranked = [*engines["Yinzi"], "--reranker", str(arguments.reranker.resolve())]
        engines = {"Yinzi with reranker": reranked} | engines

    accuracy = {name: measure_accuracy(command, sets) for name, command in engines.items()}
    print_table(f"Top-1 accuracy (%) on {sum(map(len, sets.values())):,} clauses", accuracy)
    speed = measure_speed(engines, keys, max(1, arguments.rounds))
    print_table("Time per key, start-up and memory", speed)
    ours = speed["Yinzi"]
    peers = (name for name in speed if name != "Yinzi")
    ratios = {name: {it: speed[name][it] / ours[it] for it in ours} for name in peers}
    print_table("The same, as multiples of Yinzi's", ratios)

    points = {name: (speed[name]["full mean (µs)"], accuracy[name]["Mean"]) for name in engines}
    arguments.plot.write_text(plot.draw(points), "utf-8")
    print(f"Drew {arguments.plot}", file=sys.stderr)


if __name__ == "__main__":
    main()
