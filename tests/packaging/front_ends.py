"""Types into the installed front ends, in a real fcitx5 and a real IBus that run at once."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from desktop import Desktop, Field, Gio, GLib, IBus, dispatch, isolate, wait_until

FCITX = "org.fcitx.Fcitx5"
PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=yinzi
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=yinzi
[GroupOrder]
0=Default
"""


class FcitxField:
    """A text field that talks to fcitx5 over D-Bus, as its GTK and Qt modules do."""

    def __init__(self, bus: Any) -> None:
        self.bus, self.text = bus, ""
        self.path = "/org/freedesktop/portal/inputmethod"
        self.path = self.call("InputMethod1.CreateInputContext", "(a(ss))", [("program", "test")])[
            0
        ]
        bus.signal_subscribe(None, None, "CommitString", self.path, None, 0, self._commit)
        self.call("InputContext1.FocusIn", "()")
        self.call("Controller1.SetCurrentIM", "(s)", "yinzi", path="/controller")

    def call(self, name: str, kinds: str, *values: object, path: str = "") -> Any:
        interface, method = f"org.fcitx.Fcitx.{name}".rsplit(".", 1)
        arguments = GLib.Variant(kinds, values)
        return self.bus.call_sync(
            FCITX, path or self.path, interface, method, arguments, None, 0, -1
        )

    def _commit(self, *signal: Any) -> None:
        self.text += signal[5][0]

    def press(self, keys: str) -> str:
        self.text = ""
        for key in keys:
            self._send(ord(key))
        dispatch()
        return self.text

    def forget(self, keys: str) -> None:
        self.press(keys)
        self._send(IBus.KEY_Delete, IBus.ModifierType.CONTROL_MASK)

    def _send(self, keysym: int, state: int = 0) -> None:
        self.call("InputContext1.ProcessKeyEvent", "(uuubu)", keysym, 0, state, False, 0)


class FrontEnds(unittest.TestCase):
    def start(self, *command: str) -> None:
        process = self.enterContext(subprocess.Popen(command))
        self.addCleanup(process.terminate)

    def start_fcitx(self, home: Path) -> Any:
        address = os.environ["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={home}/dbus"
        self.start("dbus-daemon", "--session", "--nofork", f"--address={address}")
        wait_until((home / "dbus").exists)
        (home / ".config/fcitx5").mkdir(parents=True)
        (home / ".config/fcitx5/profile").write_text(PROFILE)
        # Its other front ends include one that would stand in for IBus.
        addons = "--enable=keyboard,dbus,dbusfrontend,yinzi"
        self.start("fcitx5", "--disable=all", addons, "--verbose=default=3")
        bus, owners = Gio.bus_get_sync(Gio.BusType.SESSION), []
        bus.set_exit_on_close(False)
        Gio.bus_watch_name_on_connection(bus, FCITX, 0, lambda *name: owners.append(name), None)
        wait_until(lambda: owners)
        return bus

    def test_both_type_and_share_what_they_learn_and_forget(self) -> None:
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        isolate(home)
        desktop = Desktop(home)
        self.addCleanup(desktop.close)
        bus = self.start_fcitx(home)
        ibus, fcitx = Field(desktop), FcitxField(bus)
        self.assertEqual(ibus.press("jintiantianqihenhao "), "今天天气很好")
        self.assertEqual(fcitx.press("jintiantianqihenhao "), "今天天气很好")

        for _ in range(2):
            ibus.press("zhangzihan")
            ibus.choose("樟", "籽", "晗")
        self.assertEqual(FcitxField(bus).press("zhangzihan "), "樟籽晗")

        FcitxField(bus).forget("zhangzihan")
        self.assertNotEqual(Field(desktop).first_for("zhangzihan"), "樟籽晗")


if __name__ == "__main__":
    unittest.main()
