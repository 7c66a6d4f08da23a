"""Accuracy on clauses with an English word, typed in small letters with no separator.

Usage: python3 bench/english.py "YINZI [--model FILE] [--set NAME=VALUE]" FILE.txt.xz...
The files are technical text that the default recipe leaves out. Capitals are not compared.
"""

import lzma
import re
import shlex
import subprocess
import sys

MOST_CLAUSES = 1000
HAN = "[一-鿿]"
# Between Chinese marks. A lone X stands for code that was removed.
CLAUSE = re.compile(
    f"(?<![^，。；：！？、\n]){HAN}* ?[A-Za-z]{{2,}} ?{HAN}*(?![^，。；：！？、\n])"
)


def run(command: list[str], lines: list[str]) -> list[str]:
    return subprocess.check_output(command, input="\n".join(lines), text=True).splitlines()


def main(command: str, *paths: str) -> None:
    program, *options = shlex.split(command)
    print("clauses  top-1  top-5  English word kept")
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as file:
            found = dict.fromkeys(it.replace(" ", "").lower() for it in CLAUSE.findall(file.read()))
        clauses = [it for it in found if not it.isascii() and len(it) <= 30]
        clauses = clauses[:: max(1, len(clauses) // MOST_CLAUSES)]
        spelled = run([program, "pinyin", "--tones", "none"], clauses)
        keys = [re.sub("(?<=[a-z]) (?=[aeo])", "'", it).replace(" ", "") for it in spelled]
        words = [re.sub(HAN, "", it) for it in clauses]
        keys = [it.replace("'" + word, word) for it, word in zip(keys, words, strict=True)]
        pages = [
            it.lower().split("\t") for it in run([program, "convert", "--top", "5", *options], keys)
        ]
        rows = list(zip(clauses, words, pages, strict=True))
        counts = (
            sum(page[0] == clause for clause, _, page in rows),
            sum(clause in page for clause, _, page in rows),
            sum(re.findall("[a-z]+", page[0]) == [word] for _, word, page in rows),
        )
        print(f"{len(rows):7}", *(f"{100 * count / len(rows):6.1f}" for count in counts), "", path)


if __name__ == "__main__":
    main(*sys.argv[1:])
