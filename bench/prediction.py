"""How often a prediction is what comes next.

Usage: python3 bench/prediction.py "YINZI [--model FILE]" SET.tsv...

Each clause is cut after every second character, and at its end, where any prediction is wrong.
"""

import shlex
import subprocess
import sys
from pathlib import Path

PAGE = 5


def main(command: str, *paths: str) -> None:
    program, *model = shlex.split(command)
    print("places  shown  first right  on the page  on the page, of those shown")
    for path in paths:
        rows = Path(path).read_text(encoding="utf-8").splitlines()
        clauses = [row.split("\t")[1] for row in rows if "\t" in row]
        cuts = [(it[:at], it[at:]) for it in clauses for at in [*range(2, len(it), 2), len(it)]]
        line = [program, "convert", "--predict", "--top", str(PAGE), *model]
        text = "".join(f"{before}\n" for before, _ in cuts)
        answers = subprocess.check_output(line, input=text, text=True).split("\n")[:-1]
        pages = [(it.split("\t"), cut[1]) for it, cut in zip(answers, cuts, strict=True) if it]
        first = sum(rest.startswith(page[0]) for page, rest in pages)
        hits = sum(rest.startswith(tuple(page)) for page, rest in pages)
        shares = [len(pages) / len(cuts), first / len(cuts), hits / len(cuts), hits / len(pages)]
        print(f"{len(cuts):6}", *(f"{100 * share:6.1f}" for share in shares), path)


if __name__ == "__main__":
    main(*sys.argv[1:])
