"""Traditional output against OpenCC's conversion of the Simplified result, on held-out lines.

Usage: python3 bench/traditional.py "YINZI [--model FILE]" FILE.txt.xz...   (needs `opencc`)
The files are those of the recipe's [tables.traditional], whose every twentieth line is held out.
"""

import lzma
import re
import shlex
import subprocess
import sys

from opencc import OpenCC  # type: ignore[import-not-found,import-untyped,unused-ignore]

HELD_OUT_EVERY = 20
MOST_CLAUSES = 2000


def run(command: str, lines: list[str], *arguments: str) -> list[str]:
    program, *model = shlex.split(command)
    line = [program, *arguments, *model]
    return subprocess.check_output(line, input="\n".join(lines), text=True).splitlines()


def main(command: str, *paths: str) -> None:
    simplify, convert = OpenCC("tw2s").convert, OpenCC("s2tw").convert
    print("clauses  Yinzi  OpenCC | of those right in Simplified: clauses  Yinzi  OpenCC")
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as file:
            lines = list(file)[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
        found = [clause for line in lines for clause in re.findall("[一-鿿]{2,30}", line)]
        clauses = found[:: max(1, len(found) // MOST_CLAUSES)]
        plain = [simplify(clause) for clause in clauses]
        keys = run(command, plain, "pinyin", "--tones", "none")
        simplified = run(command, keys, "convert")
        ours = run(command, keys, "convert", "--set", "script=traditional")
        rows = list(zip(clauses, ours, map(convert, simplified), strict=True))
        right = [row for row, a, b in zip(rows, plain, simplified, strict=True) if a == b]
        for part in rows, right:
            shares = (100 * sum(row[0] == row[it] for row in part) / len(part) for it in (1, 2))
            print(f"{len(part):7}", *(f"{share:6.1f}" for share in shares), end=" |")
        print("", path)


if __name__ == "__main__":
    main(*sys.argv[1:])
