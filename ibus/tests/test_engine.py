"""test_engine.py BUILD YINZI [TEST]...: types through a real ibus-daemon, into the engine in BUILD.

YINZI is the command. $YINZI_PRESSES replaces the table of key presses.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from desktop import Desktop, Field, IBus, isolate, wait_until

HOME = Path(tempfile.mkdtemp())
ROOT = Path(__file__).resolve().parents[2]
BUILD, YINZI = Path(sys.argv[1]).resolve(), sys.argv[2]
DATA = HOME / ".local/share"
STORE = DATA / "fcitx5/yinzi/user.db"
NORMAL = IBus.InputPurpose.FREE_FORM
PRIVATE = IBus.InputHints.PRIVATE


class Engine(unittest.TestCase):
    desktop: Desktop

    @classmethod
    def setUpClass(cls) -> None:
        cls.addClassCleanup(shutil.rmtree, HOME)
        isolate(HOME)
        dictionaries = STORE.with_name("dictionaries")
        dictionaries.mkdir(parents=True)
        (dictionaries / "places.txt").write_text("青鸾峰\tqing luan feng\n", encoding="utf-8")
        cls.desktop = Desktop(HOME, BUILD)
        cls.addClassCleanup(cls.desktop.close)
        cls.desktop.settings.set_boolean("learning", False)
        # An engine that cannot start fails here once, and not after a wait in every test.
        Field(cls.desktop)

    def setUp(self) -> None:
        self.panel = self.desktop.panel
        self.field = self.fresh_field()

    def tearDown(self) -> None:
        self.assertNotIn("CRITICAL", self.desktop.log.read_text(encoding="utf-8"))

    def fresh_field(self, text: str = "") -> Field:
        """A field with the switches as they are at the start."""
        field = Field(self.desktop, text)
        for key, label in {"InputMode": "中文", "punctuation": "中文标点", "width": "半角"}.items():
            if self.panel.menu[key] != label:
                field.context.property_activate(key, 0)
        field.settle()
        return field

    def set(self, name: str, value: object) -> None:
        self.addCleanup(self.restore, name, self.desktop.settings.get_value(name).unpack())
        self.desktop.set(name, value)

    def restore(self, name: str, value: object) -> None:
        self.field.focus()
        self.desktop.set(name, value)

    def troubles(self) -> list[str]:
        return [label for label in self.panel.menu.values() if label.startswith("⚠")]

    def user(self, *arguments: str) -> str:
        command = [YINZI, "user", "--store", str(STORE), *arguments]
        return subprocess.check_output(command, encoding="utf-8")

    def teach(self, field: Field) -> None:
        field.press("zhangzihan")
        field.choose("樟", "籽", "晗")
        self.assertTrue(field.text.endswith("樟籽晗"))

    def learn_afresh(self) -> None:
        self.set("learning", True)
        self.user("clear", "--yes")

    def test_the_table_of_presses(self) -> None:
        table = Path(os.environ.get("YINZI_PRESSES", ROOT / "tests/session-presses.tsv"))
        lines = table.read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
        self.assertTrue(rows)
        for presses, before, expected in rows:
            with self.subTest(presses):
                self.assertEqual(self.fresh_field(before).press(presses), expected)
        print(len(rows), "rows")

    def test_the_preedit_is_as_typed_and_the_panel_has_the_syllables(self) -> None:
        field = self.field
        field.press("nihaoshijie")
        self.assertEqual((field.preedit, field.cursor), ("nihaoshijie", 11))
        self.assertEqual(self.panel.line, "ni hao shi jie")
        field.choose("你好")
        field.press("{Left}")
        self.assertEqual((field.preedit, field.cursor), ("你好shijie", 7))
        self.assertEqual(self.panel.line, "你好shi ji|e")
        self.assertEqual(field.press("{End}{space}"), "你好世界")
        self.assertEqual((field.preedit, self.panel.line, self.panel.candidates), ("", "", []))

    def test_labels_and_comments(self) -> None:
        self.assertEqual(self.field.first_for("zhognguoren"), "中国人 (zhong guo ren)")
        self.field.press("shi")
        self.assertEqual(self.panel.labels, list("12345"))
        self.field.press("{Escape}Windows")
        self.assertEqual(set(self.panel.labels), {" "})

    def test_a_long_candidate_is_shortened_only_in_the_list(self) -> None:
        word = "A" + "bcdefghij" * 5
        self.field.press(word)
        self.assertEqual(self.panel.candidates[0], f"{word[:18]}…{word[-17:]}")
        self.assertEqual(self.field.press("{space}"), word)

    def test_a_phrase_of_several_lines_takes_one_in_the_list(self) -> None:
        self.learn_afresh()
        self.user("phrase", "add", "qm", "此致\n敬礼")
        field = self.fresh_field()
        self.assertEqual(field.first_for("qm")[:5], "此致↵敬礼")
        self.assertEqual(field.press("qm{space}"), "此致\n敬礼")

    def test_the_keypad(self) -> None:
        self.set("layout", "t9")
        self.field.press("64")
        self.assertEqual(self.panel.labels, list("asdfg"))
        offers = {syllable: key for key, syllable in re.findall(r"(\w)\. (\w+)", self.panel.line)}
        self.assertEqual(self.field.press(offers["mi"] + "326{space}"), "米饭")

    def test_zhuyin(self) -> None:
        self.set("layout", "zhuyin")
        self.field.press("su3cl3{Left}")
        self.assertEqual((self.field.preedit, self.field.cursor), ("ㄋㄧˇㄏㄠˇ", 5))
        self.assertEqual(self.field.press("{End}{Return}"), "你好")

    def test_clicks_in_the_panel(self) -> None:
        panel = self.panel
        self.field.press("shi")
        first = panel.candidates
        self.assertEqual(panel.arrows, (False, True))
        panel.service.page_down()
        wait_until(lambda: panel.arrows == (True, True))
        self.assertFalse(set(first) & set(panel.candidates))
        panel.service.cursor_up()
        wait_until(lambda: panel.candidates == first)
        self.assertEqual(panel.highlight, 4)
        panel.service.cursor_down()
        wait_until(lambda: panel.candidates != first)
        panel.service.page_up()
        wait_until(lambda: panel.candidates == first)
        self.field.press("=")
        clicked = panel.candidates[2]
        panel.service.candidate_clicked(99, 1, 0)
        panel.service.candidate_clicked(2, 1, 0)
        wait_until(lambda: self.field.text)
        # A comment follows its candidate in brackets.
        self.assertEqual(self.field.text, clicked.split(" (")[0])

    def test_the_switches(self) -> None:
        def click(key: str, label: str) -> None:
            self.panel.service.property_activate(key, 0)
            wait_until(lambda: self.panel.menu[key] == label)

        self.assertEqual(list(self.panel.menu.values()), ["中文", "中文标点", "半角", "设置"])
        self.field.press("ab")
        click("InputMode", "英文")
        self.field.press("c{Shift_R}")
        self.assertEqual((self.field.text, self.panel.menu["InputMode"]), ("abc", "中文"))
        click("punctuation", "英文标点")
        self.assertEqual(self.field.press("nihao."), "你好.")
        click("width", "全角")
        self.assertEqual(Field(self.desktop).press("1"), "１")

    def test_the_letters_stay_once_and_in_their_own_field(self) -> None:
        for leave in ("focus_out", "reset"):
            with self.subTest(leave):
                field = self.fresh_field()
                field.press("xi'anhao")
                getattr(field.context, leave)()
                following = self.fresh_field()
                self.assertEqual((field.text, field.preedit), ("xi'anhao", ""))
                self.assertEqual(self.panel.candidates, [])
                following.press("{space}")
                self.assertEqual(following.text, " ")

    def test_a_field_that_takes_the_focus_first_gets_nothing_of_the_last(self) -> None:
        self.field.press("nihao")
        following = self.fresh_field()
        following.press("{space}")
        self.assertEqual(following.text, " ")

    def test_an_application_that_resets_at_each_commit_gets_the_text_once(self) -> None:
        self.field.context.connect("commit-text", lambda context, _: context.reset())
        self.assertEqual(self.field.press("nihao{space}shijie{space}"), "你好世界")

    def test_surrounding_text(self) -> None:
        field = Field(self.desktop, "明天我要买两", reports_text=False)
        field.report(2, 2)
        self.assertEqual(field.first_for("jian"), "见")
        field.report(6, 6)
        self.assertNotEqual(field.first_for("jian"), "见")
        field.report(6, 2)
        self.assertEqual(field.first_for("jian"), "见")
        field.report(1000, 1000)
        self.assertNotEqual(field.first_for("jian"), "见")
        # The application has yet to report the 3.
        self.assertEqual(field.press("3.5"), "3.5")

    def test_a_field_keeps_its_text_and_never_gets_another_one(self) -> None:
        quoting = Field(self.desktop, "她说：“", reports_text=False)
        quoting.report(4, 4)
        self.assertEqual(Field(self.desktop, reports_text=False).press('"'), "“")
        self.assertEqual(quoting.focus().press('"'), "”")

    def test_passwords_and_numbers_get_every_key(self) -> None:
        for purpose in ("PASSWORD", "PIN", "DIGITS", "NUMBER", "PHONE"):
            with self.subTest(purpose):
                secret = Field(self.desktop).set_content_type(getattr(IBus.InputPurpose, purpose))
                self.assertEqual(secret.press("nihao 1,"), "nihao 1,")
                self.assertEqual(self.field.focus().press("nihao "), "你好")
                self.assertEqual(secret.focus().press("ni"), "ni")
                self.assertEqual(self.panel.candidates, [])
        self.set("page-size", 4)
        self.assertEqual(secret.press("hao"), "hao")

    def test_a_change_of_engine_keeps_the_letters_and_the_kind_of_field(self) -> None:
        def change_engine(field: Field) -> None:
            seen = self.panel.menus_seen
            field.context.set_engine("yinzi")
            wait_until(lambda: self.panel.menus_seen > seen)
            field.settle()

        self.field.press("nihao")
        change_engine(self.field)
        self.assertEqual((self.field.text, self.field.preedit), ("nihao", ""))
        secret = Field(self.desktop).set_content_type(IBus.InputPurpose.PASSWORD)
        change_engine(secret)
        self.assertEqual(secret.press("nihao "), "nihao ")

    def test_a_private_field_teaches_nothing_and_its_text_is_not_read(self) -> None:
        self.learn_afresh()
        field = Field(self.desktop, "他说：“").set_content_type(NORMAL, PRIVATE)
        self.assertEqual(field.press('"'), "“")
        self.teach(field)
        field.press("zhangzihan")
        field.choose("樟", "籽")
        field.set_content_type(NORMAL)
        self.assertEqual((field.preedit, field.press("{space}")), ("", " "))
        self.assertNotIn("樟", self.user("list"))

    def test_the_store_is_shared_with_other_programs(self) -> None:
        self.learn_afresh()
        self.teach(self.field)
        self.assertIn("樟籽晗", self.user("list"))
        self.user("add", "鲲骢", "kun", "cong")
        self.assertEqual(self.fresh_field().first_for("kuncong"), "鲲骢")
        self.set("learning", False)
        self.assertNotEqual(self.fresh_field().first_for("zhangzihan"), "樟籽晗")

    def test_dictionaries(self) -> None:
        self.assertEqual(self.field.first_for("qingluanfeng"), "青鸾峰")

    def test_settings_apply_at_once(self) -> None:
        field = self.field
        field.press("nihao")
        self.set("script", "traditional")
        self.assertEqual(field.text, "nihao")
        self.assertEqual(field.first_for("zhongguo"), "中國")
        self.set("typos", False)
        self.assertNotEqual(field.first_for("zongguorenmin"), "中國人民")
        self.set("fuzzy", ["z-zh", "in-ing"])
        self.assertEqual(field.first_for("zongguorenming")[:4], "中國人民")
        self.set("layout", "xiaohe")
        self.assertEqual(field.first_for("nihc"), "你好")

    def test_settings_of_the_list(self) -> None:
        self.set("page-size", 3)
        self.set("orientation", "vertical")
        self.set("selection-keys", "789")
        self.set("next-page-keys", "period")
        self.field.press("shi.")
        self.assertEqual((self.panel.labels, self.panel.arrows), (list("789"), (True, True)))
        self.assertEqual(self.panel.orientation, IBus.Orientation.VERTICAL)
        self.field.press("{Escape}")
        self.set("prediction", "on")
        self.field.press("women{space}")
        following = self.panel.candidates[1]
        self.assertEqual(self.field.press("8"), following)

    def test_the_library_takes_every_choice(self) -> None:
        settings = self.desktop.settings
        for name in settings.props.settings_schema.list_keys():
            kind, values = settings.props.settings_schema.get_key(name).get_range().unpack()
            start = settings.get_value(name).unpack()
            if kind in ("enum", "flags"):
                for value in [values] if kind == "flags" else set(values) - {start}:
                    self.desktop.set(name, value)
                    self.assertEqual(self.troubles(), [])
                self.desktop.set(name, start)

    def test_the_settings_have_the_options_of_a_session(self) -> None:
        command = [YINZI, "press", "--set", "unknown=on", "a"]
        refusal = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8").stderr
        options = refusal.split("the options are: ")[1].strip().replace("_", "-").split(", ")
        missing = set(options) - set(self.desktop.settings.props.settings_schema.list_keys())
        self.assertEqual(missing, {"features", "layout-file", "private", "sentences"})

    def test_a_bad_setting_is_named_in_the_menu_and_costs_nothing_else(self) -> None:
        self.set("model", "/no/such/model")
        self.set("forget-keys", "Nonsense")
        self.assertEqual(len(self.troubles()), 2)
        for cause in ("/no/such/model", "forget_keys"):
            self.assertIn(cause, str(self.troubles()))
            self.assertIn(cause, self.desktop.log.read_text(encoding="utf-8"))
        self.assertEqual(self.field.press("nihao{space}"), "你好")

    def test_the_reranker(self) -> None:
        self.set("reranker", False)
        fetched = DATA / "yinzi/reranker.yinzi"
        fetched.parent.mkdir()
        self.addCleanup(shutil.rmtree, fetched.parent)
        shutil.copy(ROOT / "tests/fixtures/reranker/tiny.yinzi", fetched)
        self.set("reranker", True)
        self.assertEqual(self.field.first_for("tahenhao"), "它很好")
        self.set("reranker", False)
        self.assertNotEqual(self.field.first_for("tahenhao"), "它很好")
        os.truncate(fetched, 100)
        self.set("reranker", True)
        self.assertIn("reranker.yinzi", str(self.troubles()))
        self.assertEqual(self.field.first_for("nihao"), "你好")

    def test_the_settings_window_has_every_key_and_choice(self) -> None:
        window = runpy.run_path(str(BUILD / "ibus-setup-yinzi"))
        schema = self.desktop.settings.props.settings_schema
        self.assertCountEqual(" ".join(window["PAGES"].values()).split(), schema.list_keys())
        for name in schema.list_keys():
            kind, values = schema.get_key(name).get_range().unpack()
            if kind == "enum":
                self.assertLessEqual(set(values), set(window["CHOICES"]))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
