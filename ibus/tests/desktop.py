"""A private ibus-daemon, with a panel and text fields that record what the engine sends them."""

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gi  # type: ignore[import-not-found]

gi.require_version("IBus", "1.0")
from gi.repository import Gio, GLib, IBus  # type: ignore[import-not-found]  # noqa: E402

__all__ = ["Desktop", "Field", "GLib", "Gio", "IBus", "dispatch", "isolate", "wait_until"]

SCHEMA = "org.freedesktop.ibus.engine.yinzi"
PATIENCE_SECONDS = 60
MODIFIERS = {"Shift": 1, "Caps": 2, "Control": 4, "Alt": 8, "Super": 64}
RELEASE = 1 << 30
SHORTCUT = MODIFIERS["Control"] | MODIFIERS["Alt"] | MODIFIERS["Super"]


def isolate(home: Path) -> None:
    """Keeps this process and its children away from the user's desktop, settings and words."""
    for name in list(os.environ):
        if re.match("XDG_|IBUS_|FCITX_|GSETTINGS_|(WAYLAND_)?DISPLAY$", name):
            del os.environ[name]
    os.environ.update(
        HOME=str(home),
        DBUS_SESSION_BUS_ADDRESS="disabled:",
        IBUS_ADDRESS=f"unix:path={home}/ibus",
        GSETTINGS_BACKEND="keyfile",
        GIO_USE_VFS="local",
    )


def dispatch() -> None:
    while GLib.MainContext.default().iteration(False):
        pass


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    dispatch()
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.005)
        dispatch()


class Panel:
    """Stands where GNOME Shell or ibus-ui-gtk3 would."""

    def __init__(self, bus: Any) -> None:
        self.service = IBus.PanelService.new(bus.get_connection())
        self.candidates: list[str] = []
        self.line = ""
        self.menu: dict[str, Any] = {}
        self.menus_seen = 0
        self.service.connect("update-lookup-table", self._set_table)
        self.service.connect("hide-lookup-table", self._set_table, None, False)
        self.service.connect("update-auxiliary-text", self._set_line)
        self.service.connect("register-properties", self._set_menu)
        self.service.connect("update-property", self._set_item)
        bus.request_name(IBus.SERVICE_PANEL, 0)

    def _set_table(self, _: Any, table: Any, is_visible: bool) -> None:
        self.candidates = []
        if not is_visible:
            return
        self.highlight, size = table.get_cursor_in_page(), table.get_page_size()
        start = table.get_cursor_pos() - self.highlight
        self.candidates = [table.get_candidate(start + i).get_text() for i in range(size)]
        self.labels = [table.get_label(i).get_text() for i in range(size)]
        # Whether there is a page before, and one after.
        self.arrows = start > 0, start + size < table.get_number_of_candidates()
        self.orientation = table.get_orientation()

    def _set_line(self, _: Any, text: Any, is_visible: bool) -> None:
        self.line = text.get_text() if is_visible else ""

    def _set_menu(self, _: Any, items: Any) -> None:
        self.menu = {}
        while item := items.get(len(self.menu)):
            self._set_item(None, item)
        self.menus_seen += bool(self.menu)

    def _set_item(self, _: Any, item: Any) -> None:
        self.menu[item.get_key()] = item.get_label().get_text()


class Desktop:
    """The daemon starts the engine itself, from `build` or else from the system's folders."""

    def __init__(self, home: Path, build: Path | None = None) -> None:
        if build:
            os.environ["IBUS_COMPONENT_PATH"] = str(build / "component")
            os.environ["GSETTINGS_SCHEMA_DIR"] = str(build / "schemas")
        self.log = home / "ibus.log"
        # Without --verbose, the daemon discards what engines print.
        options = [
            "--single",
            "--verbose",
            "--cache=none",
            f"--address={os.environ['IBUS_ADDRESS']}",
        ]
        with self.log.open("w") as log:
            self.daemon = subprocess.Popen(["ibus-daemon", *options], stdout=log, stderr=log)
        try:
            wait_until((home / "ibus").exists)
            self.bus = IBus.Bus()
            wait_until(self.bus.is_connected)
            self.panel = Panel(self.bus)
            self.settings = Gio.Settings(schema_id=SCHEMA)
        except BaseException:
            self.daemon.kill()
            raise

    def close(self) -> None:
        self.bus.exit(False)
        self.daemon.wait()

    def set(self, name: str, value: object) -> None:
        """Changes a setting while a field has the focus, and waits for the engine to take it."""
        kind = self.settings.get_value(name).get_type_string()
        seen = self.panel.menus_seen
        assert self.settings.set_value(name, GLib.Variant(kind, value))
        wait_until(lambda: self.panel.menus_seen > seen)


class Field:
    """An application's text field, with the cursor at its end."""

    def __init__(self, desktop: Desktop, text: str = "", reports_text: bool = True) -> None:
        self.desktop, self.text, self.reports_text = desktop, text, reports_text
        self.preedit, self.cursor, self.lock = "", 0, 0
        self.context = desktop.bus.create_input_context("test")
        self.context.connect("commit-text", self._commit)
        self.context.connect("update-preedit-text", self._set_preedit)
        can = IBus.Capabilite
        self.context.set_capabilities(can.FOCUS | can.PREEDIT_TEXT | can.SURROUNDING_TEXT)
        self.context.focus_in()
        if self.context.get_engine().get_name() != "yinzi":
            assert desktop.bus.set_global_engine("yinzi")
        self.settle()

    def _commit(self, _: Any, text: Any) -> None:
        self.text += text.get_text()

    def _set_preedit(self, _: Any, text: Any, cursor: int, is_visible: bool) -> None:
        self.preedit, self.cursor = text.get_text() if is_visible else "", cursor

    def settle(self) -> None:
        """Waits for what the engine has sent so far: its answer to a key comes after that."""
        self.context.process_key_event(IBus.KEY_VoidSymbol, 0, RELEASE)
        dispatch()

    def focus(self) -> "Field":
        self.context.focus_in()
        self.settle()
        return self

    def set_content_type(self, purpose: int, hints: int = 0) -> "Field":
        self.context.set_content_type(purpose, hints)
        self.settle()
        return self

    def report(self, cursor: int, anchor: int) -> None:
        self.context.set_surrounding_text(IBus.Text.new_from_string(self.text), cursor, anchor)

    def press(self, presses: str) -> str:
        """Presses keys written as for `yinzi press`, and returns what they add to the text."""
        start = len(self.text)
        for name, character in re.findall(r"\{([^{} ]+)\}|(.)", presses):
            *held, name = name.split("+")
            state = sum(MODIFIERS[modifier] for modifier in held) | self.lock
            if character:
                keysym = IBus.unicode_to_keyval(character.upper() if self.lock else character)
            else:
                keysym = IBus.keyval_from_name(name)
            assert keysym != IBus.KEY_VoidSymbol, name
            if self.reports_text:
                self.report(len(self.text), len(self.text))
            self._send(keysym, state)
            # A modifier's release has its own bit set.
            self._send(keysym, state | RELEASE | MODIFIERS.get(name.split("_")[0], 0))
            if name == "Caps_Lock":
                self.lock ^= MODIFIERS["Caps"]
        return self.text[start:]

    def _send(self, keysym: int, state: int) -> None:
        is_handled = self.context.process_key_event(keysym, 0, state)
        dispatch()
        if is_handled or state & (RELEASE | SHORTCUT):
            return
        if keysym == IBus.KEY_BackSpace:
            self.text = self.text[:-1]
        elif (character := IBus.keyval_to_unicode(keysym)).isprintable():
            self.text += character

    def choose(self, *words: str) -> None:
        """Pages to each word and presses its label."""
        panel = self.desktop.panel
        for word in words:
            while word not in panel.candidates:
                assert panel.arrows[1], word
                self.press("{Page_Down}")
            self.press(panel.labels[panel.candidates.index(word)])

    def first_for(self, keys: str) -> str:
        self.press(keys)
        first = self.desktop.panel.candidates[0]
        self.press("{Escape}")
        return first
