"""Tests the installed wheel. It writes files in the working folder."""

import copy
import ctypes
import gc
import importlib.metadata
import math
import pickle
import re
import sys
import unittest
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import yinzi
from yinzi import Composer, Dictionary, Model, Scorer, Session, Status, User, WordKind

HEADER = (Path(__file__).parents[2] / "include/yinzi.h").read_text("utf-8")


def select(composer: Composer, text: str) -> None:
    composer.select(next(it.index for it in composer.candidates(None) if it.text == text))


class Package(unittest.TestCase):
    def test_it_is_the_typed_wheel(self) -> None:
        folder = Path(yinzi.__file__).parent
        self.assertTrue(folder.is_relative_to(sys.prefix) and (folder / "py.typed").exists())
        self.assertEqual(yinzi.__version__, importlib.metadata.version("yinzi"))

    def test_constants_match_the_header(self) -> None:
        defined = dict(re.findall(r"#define YINZI_(\w+) (\d+)\n", HEADER))
        enums: dict[str, Any] = {
            "": Status,
            "CANDIDATE_": yinzi.CandidateKind,
            "FIELD_": yinzi.Field,
            "HEALTH_": yinzi.Health,
            "MODIFIER_": yinzi.Modifier,
            "PHRASE_": yinzi.PhraseKind,
            "SEGMENT_": yinzi.SegmentKind,
            "TONES_": yinzi.Tones,
            "WORD_": WordKind,
        }
        ours = {
            prefix + member.name: str(member.value)
            for prefix, enum in enums.items()
            for member in enum
        }
        others = ("OK", "VERSION_", "MAX_", "TEXT_")
        self.assertEqual(ours, {k: v for k, v in defined.items() if not k.startswith(others)})

    def test_structs_match_the_header(self) -> None:
        def c_type(name: str) -> Any:
            if name.startswith("const Yinzi") or name.count("*") == 2:
                return ctypes.c_void_p
            name = "int32" if name.startswith("Yinzi") else name.replace("const char *", "char_p")
            return getattr(ctypes, f"c_{name.strip().replace('32_t', '32')}")

        code = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.S)
        declared = {
            tuple((name, c_type(kind)) for kind, name in re.findall(r"(\w.*[ *])(\w+);", body))
            for body in re.findall(r"typedef struct {(.*?)}", code, re.S)
        }
        ours = [it for it in ctypes.Structure.__subclasses__() if it.__module__.startswith("yinzi")]
        self.assertEqual({tuple(it._fields_) for it in ours}, declared)


class Typing(unittest.TestCase):
    def test_converting(self) -> None:
        self.assertEqual(yinzi.pinyin("银行"), "yín háng")
        self.assertEqual(yinzi.pinyin("银行", yinzi.Tones.NONE), "yin hang")
        self.assertEqual(yinzi.convert("Nǐ hǎo"), "你好")
        self.assertEqual(Composer(script="traditional").convert("zhongguo"), "中國")
        self.assertEqual(Composer(typos=False, sentences=3).option("typos"), "off")

    def test_selecting_and_editing(self) -> None:
        composer = Composer()
        composer.type("nihaoshijie")
        first = composer.candidates()[0]
        self.assertEqual(
            (first.text, first.pinyin, first.key_end), ("你好世界", "ni hao shi jie", 11)
        )
        self.assertEqual(composer.candidates(2, start=3), composer.candidates()[3:])
        self.assertTrue(0 < composer.probability(0) <= composer.probability(0, 0) + 1e-6)
        select(composer, "你好")
        self.assertTrue(composer.move_by_syllables(-1))
        self.assertEqual(composer.preedit[composer.preedit_cursor :].strip(), "jie")
        shown = [composer.preedit[it.start : it.end] for it in composer.segments()]
        self.assertEqual(shown, ["你好", "shi", "jie"])
        self.assertTrue(composer.delete() and composer.backspace() and composer.move_by_keys(1))
        self.assertEqual((composer.keys, composer.cursor), ("nihaoshie", 8))
        self.assertEqual(composer.commit_raw() + composer.punctuate(","), "你好shie，")
        composer.context = "我们"
        self.assertEqual(len(composer.predictions(3)), 3)

    def test_threads_share_a_composer(self) -> None:
        composer = Composer()

        def work(_: int) -> None:
            for _ in range(20):
                composer.type("ni")
                composer.candidates()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
        self.assertEqual(composer.keys, "ni" * 80)

    def test_closing_waits_for_a_call_that_is_under_way(self) -> None:
        composer = Composer()
        with ThreadPoolExecutor(1) as pool:
            closings: list[Future[None]] = []

            def close_meanwhile() -> None:
                closings.append(pool.submit(composer.close))
                wait(closings, timeout=0.05)

            composer.set_clock(close_meanwhile)
            composer.type("rq")
            self.assertEqual(len(composer.candidates()), 5)
        self.assertEqual([closing.result() for closing in closings], [None])
        self.assertRaises(ValueError, composer.type, "a")


class Sessions(unittest.TestCase):
    def test_keys_go_in_and_a_view_comes_out(self) -> None:
        session = Session(page_size=3, typos=True)
        self.assertTrue(all(session.press(key) for key in "zhognguoren"))
        self.assertEqual(session.view().candidates[0].comment, "zhong guo ren")
        session.click_preedit(9)
        session.select(0)
        view = session.view()
        self.assertEqual((view.preedit, view.cursor, len(view.candidates)), ("中国ren", 5, 3))
        self.assertEqual([view.preedit[it.start : it.end] for it in view.segments], ["中国", "ren"])
        self.assertFalse(session.press("s", yinzi.Modifier.CONTROL) or session.turn_page(False))
        self.assertTrue(session.press(ord(",")))
        session.tap("Shift_L")
        view = session.view()
        self.assertEqual((view.commit, view.is_english), ("中国人，", True))
        self.assertEqual(session.view().commit, "")
        self.assertRaises(yinzi.YinziError, session.press, "no such key")

    def test_the_keypads_syllables_are_fixed(self) -> None:
        session = Session(layout="t9")
        self.assertEqual(session.view().syllables, [])
        self.assertTrue(all(session.press(key) for key in "64426"))
        view = session.view()
        self.assertEqual(
            (view.syllables, view.syllable_keys[0]), (session.composer.syllables(), "q")
        )
        session.select_syllable(view.syllables.index("mi"))
        self.assertTrue(session.view().preedit.startswith("mi "))
        self.assertTrue(session.composer.unselect_syllable())
        session.composer.select_syllable(view.syllables.index("mi"))
        self.assertTrue(session.unselect_syllable())
        self.assertEqual(session.view().preedit, "ni hao")

    def test_the_host_tells_the_time(self) -> None:
        session = Session(page_size=10)

        def offers_date(clock: Callable[[], datetime | None] | None) -> bool:
            session.composer.set_clock(clock)
            gc.collect()
            return "2001年2月3日" in [choice.text for choice in session.view().candidates]

        self.assertTrue(session.press("r") and session.press("q"))
        beijing = timezone(timedelta(hours=8))
        self.assertTrue(offers_date(lambda: datetime(2001, 2, 3, 1, tzinfo=beijing)))
        self.assertFalse(offers_date(lambda: None) or offers_date(lambda: datetime(0, 0, 0)))
        self.assertTrue(offers_date(lambda: datetime(2001, 2, 3, 23)))
        self.assertFalse(offers_date(None))

    def test_the_composer_keeps_its_session_alive(self) -> None:
        with Session() as session:
            session.set_context("我买了一本")
            composer = session.composer
        self.assertRaises(ValueError, session.view)
        self.assertEqual(composer.convert("shu"), "书")

    def test_models_open_mapped_and_from_bytes(self) -> None:
        path = Path(__file__).parents[2] / "tests/fixtures/model-v1.yinzi"
        for model in Model(path, mapped=True), Model.from_bytes(bytearray(path.read_bytes())):
            self.assertEqual(model.convert("women"), Model(path).convert("women"))
        self.assertRaises(yinzi.YinziError, Model.from_bytes, b"")


class Scoring(unittest.TestCase):
    def test_a_bigram_of_text(self) -> None:
        scorer = Scorer.from_text("我们喜欢音乐。我们喜欢电影。他们讨论电影。", smoothing="none")
        scorer.save(Path("bigram.arpa"))
        for each in scorer, Scorer.load("bigram.arpa"):
            self.assertEqual(each.order, 2)
            self.assertAlmostEqual(each.probability("我们喜欢电影"), 1 / 3, 5)
        self.assertEqual(scorer.log10("他们喜欢音乐"), -math.inf)
        kinds = [word.kind for word in scorer.words("我们 跳舞", segmented=True)]
        self.assertEqual(kinds, [WordKind.KNOWN, WordKind.UNKNOWN, WordKind.END])

    def test_the_built_in_model(self) -> None:
        scorer = Scorer()
        self.assertLess(
            scorer.score("今天天气很好").perplexity, scorer.score("气好天很天今").perplexity
        )


class Users(unittest.TestCase):
    def test_a_lesson_outlasts_the_store(self) -> None:
        with User("lessons.db") as user, Composer(user=user) as composer:
            composer.type("zhangzihan")
            for character in "樟籽晗":
                select(composer, character)
            self.assertTrue(composer.is_all_selected)
            composer.commit()
        user = User("lessons.db")
        self.assertEqual(Composer(user=user).convert("zhangzihan"), "樟籽晗")
        self.assertEqual(user.status().health, yinzi.Health.OK)
        self.assertTrue(user.forget("樟籽晗"))
        self.assertNotIn("樟籽晗", [word.text for word in user.words(WordKind.LEARNED)])

    def test_phrases_and_pins(self) -> None:
        user = User()
        user.add_phrase("qm", "此致\n敬礼", place=2)
        composer = Composer(user=user)
        composer.type("qm")
        self.assertEqual(composer.candidates()[1].text, "此致\n敬礼")
        composer.pin_candidate(1)
        self.assertTrue(composer.is_pinned(0))
        pin, phrase = user.phrases()
        self.assertEqual(pin, yinzi.Phrase("qm", phrase.text, 1, yinzi.PhraseKind.PIN))
        self.assertEqual((composer.unpin_candidate(0), user.unpin("qm")), (True, False))
        self.assertEqual((user.remove_phrase("qm"), user.phrases()), (True, []))

    def test_word_lists(self) -> None:
        Path("words.txt").write_text("青鸾峰\tqing luan feng\n错行\tce\n", "gbk")
        user = User()
        report = user.import_file("words.txt", encoding="gbk")
        self.assertEqual((report.taken, [row.line for row in report.skipped]), (1, [2]))
        user.add("梓涵")
        self.assertEqual({word.pinyin for word in user.words()}, {"qing luan feng", "zi han"})
        composer = Composer()
        with Dictionary("words.txt", encoding="gbk") as dictionary:
            self.assertEqual(dictionary.report, report)
            composer.attach(dictionary)
        self.assertEqual(composer.convert("qingluanfeng"), "青鸾峰")


class Errors(unittest.TestCase):
    def test_failures_have_a_status_and_change_nothing(self) -> None:
        composer = Composer()
        composer.type("ni")
        cases: list[tuple[Status, Callable[[], object]]] = [
            (Status.NOT_FOUND, lambda: Model("missing")),
            (Status.INVALID_ARGUMENT, lambda: composer.set_option("layout", "runes")),
            (Status.INVALID_ARGUMENT, lambda: composer.type("a\0b")),
            (Status.INVALID_UTF8, lambda: composer.type("\udcff")),
            (Status.OUT_OF_RANGE, lambda: composer.select(-1)),
            (Status.OUT_OF_RANGE, lambda: composer.select(2**64)),
            (Status.LIMIT_EXCEEDED, lambda: composer.type("a" * 9999)),
        ]
        for status, action in cases:
            with self.assertRaises(yinzi.YinziError) as caught:
                action()
            self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).status, status)
        self.assertEqual(composer.keys, "ni")

    def test_misuse_is_an_exception_not_a_crash(self) -> None:
        model = Model()
        composer: Any = Composer(model)
        model.close()
        self.assertRaises(ValueError, model.convert, "ni")
        self.assertRaises(TypeError, composer.type, 7)
        self.assertRaises(TypeError, composer.set_user, Model())
        self.assertRaises(TypeError, copy.deepcopy, composer)
        self.assertEqual(composer.convert("nihao"), "你好")


class Reranking(unittest.TestCase):
    def test_composers_and_sessions_take_a_reranker(self) -> None:
        with yinzi.Reranker(Path(__file__).parents[2] / "tests/fixtures/reranker/tiny.yinzi") as it:
            composer, session = Composer(reranker=it), Session(reranker=it)
        self.assertEqual(composer.convert("tahenhao"), "它很好")
        self.assertEqual(session.composer.convert("tahenhao"), "它很好")
        composer.set_reranker(None)
        self.assertNotEqual(composer.convert("tahenhao"), "它很好")
        self.assertRaises(yinzi.YinziError, yinzi.Reranker, __file__)


if __name__ == "__main__":
    unittest.main()
