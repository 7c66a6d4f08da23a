"""Checks another platform's `yinzi` against this machine's.

Usage: command.py GROUP NATIVE EMULATOR... COMMAND
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
GROUP, NATIVE, *FOREIGN = sys.argv[1:]
TEXT = sorted((ROOT / "model/written/text").glob("*.txt"))
STYLES = ["full", "mixed", "initials", "slip", "unfinished", "fuzzy"]


def rows(name: str) -> list[list[str]]:
    lines = (ROOT / "tests" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


class CommandTest(unittest.TestCase):
    # The systems' logarithms and exponentials differ in their last bits, and scores are printed
    # to four places.
    tolerance = 2e-4

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="音字 "))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name: str, text: str, encoding: str = "utf-8") -> None:
        (self.folder / name).write_bytes(text.encode(encoding))

    def run_command(self, command: list[str], lines: list[str] | None) -> str:
        text = "".join(f"{line}\n" for line in lines or [])
        done = subprocess.run(command, input=text.encode(), cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr.decode(errors="replace"))
        return done.stdout.decode()

    def native(self, *arguments: str, lines: list[str] | None = None) -> str:
        return self.run_command([NATIVE, *arguments], lines)

    def foreign(self, *arguments: str, lines: list[str] | None = None) -> str:
        return self.run_command([*FOREIGN, *arguments], lines)

    def compare(self, *arguments: str, lines: list[str] | None = None) -> list[str]:
        """Checks that both commands give the same lines, and returns them."""
        expected = self.native(*arguments, lines=lines).splitlines()
        found = self.foreign(*arguments, lines=lines).splitlines()
        self.assertTrue(expected)
        for expected_line, found_line in zip(expected, found, strict=True):
            if "--json" in arguments:
                self.assert_close(json.loads(found_line), json.loads(expected_line), expected_line)
            else:
                self.assertEqual(found_line, expected_line)
        return expected

    def assert_close(self, found: Any, expected: Any, where: str) -> None:
        if isinstance(expected, dict):
            self.assertEqual(list(found), list(expected), where)
            self.assert_close(list(found.values()), list(expected.values()), where)
        elif isinstance(expected, list):
            self.assertEqual(len(found), len(expected), where)
            for found_item, expected_item in zip(found, expected, strict=True):
                self.assert_close(found_item, expected_item, where)
        elif isinstance(expected, float):
            is_close = math.isclose(found, expected, rel_tol=1e-6, abs_tol=self.tolerance)
            self.assertTrue(is_close, f"{found} is not {expected} in {where}")
        else:
            self.assertEqual(found, expected, where)

    def clauses(self, count: int) -> list[str]:
        """The beginnings of the lines of the project's own text, spread over its genres."""
        lines = [line for path in TEXT for line in path.read_text(encoding="utf-8").splitlines()]
        clauses = [line.split("，")[0] for line in lines]
        clauses = [it for it in clauses if 3 < len(it) < 16 and all("一" <= c <= "龥" for c in it)]
        return clauses[:: len(clauses) // count][:count]

    def typed(self, clauses: list[str], style: str) -> list[str]:
        """The keys for each clause, as `eval` types them."""
        readings = self.native("pinyin", "--tones=none", lines=clauses).splitlines()
        # It lists the keys of each error, so every row expects the wrong text.
        wrong = (f"{reading}\t{'龘' * len(reading.split())}\n" for reading in readings)
        self.write("set.tsv", "".join(wrong))
        report = json.loads(self.native("eval", "--json", "--style", style, "set.tsv"))
        self.assertEqual(len(report["errors"]), len(clauses))
        return [error["keys"] for error in report["errors"]]


class Answers(CommandTest):
    def test_a_sentence(self) -> None:
        self.assertEqual(self.foreign("convert", "jintiantianqihenhao"), "今天天气很好\n")

    def test_each_style_of_typing(self) -> None:
        clauses = self.clauses(50 * len(STYLES))
        shares = [(clauses[at :: len(STYLES)], style) for at, style in enumerate(STYLES)]
        keys = [keys for share in shares for keys in self.typed(*share)]
        self.compare("convert", "--json", "--top=5", lines=keys)

    def test_the_quality_cases_with_their_options(self) -> None:
        keys_by_option: dict[str, list[str]] = {}
        for keys, _, _, option, *_ in rows("cases.tsv"):
            keys_by_option.setdefault(option, []).append(keys)
        for options, lines in keys_by_option.items():
            flags = [f"--{it}" if "context=" in it else f"--set={it}" for it in options.split()]
            self.compare("convert", "--json", "--top=5", *flags, lines=lines)

    def test_key_presses(self) -> None:
        self.compare("press", lines=[row[0] for row in rows("session-presses.tsv")])

    def test_scores_predictions_and_pinyin(self) -> None:
        clauses = self.clauses(50)
        self.compare("score", "--json", "--words", lines=clauses)
        self.compare("convert", "--predict", "--top=5", lines=clauses)
        self.compare("pinyin", lines=clauses)

    def test_the_date_is_the_local_one(self) -> None:
        # The dates in these two zones always differ.
        for zone in ["Pacific/Kiritimati", "Pacific/Pago_Pago"]:
            with mock.patch.dict(os.environ, TZ=zone):
                before = self.native("convert", "--top=5", "rq")
                found = self.foreign("convert", "--top=5", "rq")
                self.assertIn(found, [before, self.native("convert", "--top=5", "rq")])
                self.assertRegex(found, r"\d{4}-\d\d-\d\d")


class Reranker(CommandTest):
    def test_it_moves_the_same_conversions(self) -> None:
        shutil.copy(ROOT / "tests/fixtures/reranker/tiny.yinzi", self.folder / "重排.yinzi")
        lines = ["tahenhao", *self.typed(self.clauses(60), "mixed")]
        flags = ["convert", "--json", "--top=3"]
        reranked = self.compare(*flags, "--reranker=重排.yinzi", lines=lines)
        plain = self.native(*flags, lines=lines).splitlines()
        self.assertGreater(len(set(reranked) - set(plain)), len(lines) // 2)


class Files(CommandTest):
    def test_what_either_writes_the_other_reads(self) -> None:
        # As Windows PowerShell saves text.
        self.write("词表 𠮷.txt", "青鸾峰 qing luan feng\r\n", "utf-16")
        self.write("语料.txt", "yuan yi\t园艺\r\n", "utf-8-sig")
        for writer, reader in [(self.foreign, self.native), (self.native, self.foreign)]:
            writer("user", "compile", "词表 𠮷.txt", "--out", "词典")
            self.assertEqual(reader("convert", "--dictionary=词典", "qingluanfeng"), "青鸾峰\n")
            writer("train", "--pure", "语料.txt", "--out", "模型")
            self.assertEqual(reader("convert", "--model=模型", "yuanyi"), "园艺\n")
            writer("user", "--store=用户.db", "add", "鲁鸾笙")
            writer("user", "--store=用户.db", "export", "备份.txt")
            reader("user", "--store=用户.db", "forget", "鲁鸾笙")
            reader("user", "--store=用户.db", "import", "备份.txt")
            self.assertEqual(writer("convert", "--user=用户.db", "luluansheng"), "鲁鸾笙\n")
            (self.folder / "用户.db").unlink()

    def test_processes_share_a_new_store(self) -> None:
        words = [f"{character}鸾" for character in "甲乙丙丁戊己庚辛"]

        def add(word: str) -> None:
            # On a loaded machine, the others may outlast one process's wait.
            while True:
                try:
                    self.foreign("user", "--store=用户.db", "add", word)
                    return
                except AssertionError as failure:
                    if "another writer holds" not in str(failure):
                        raise

        with ThreadPoolExecutor(len(words)) as pool:
            list(pool.map(add, words))
        listed = self.compare("user", "--store=用户.db", "list")
        self.assertCountEqual([line.split("\t")[0] for line in listed], words)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], GROUP])
