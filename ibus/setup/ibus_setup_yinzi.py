#!/usr/bin/python3
"""The engine's settings window. Each control is made from its key in the GSettings schema."""

import sys
from typing import Any

import gi  # type: ignore[import-not-found]

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk  # type: ignore[import-not-found]  # noqa: E402

SCHEMA = "org.freedesktop.ibus.engine.yinzi"
PAGES = {
    "输入 Typing": "layout script fuzzy typos latin-spaces mode punctuation width",
    "候选 Candidates": """page-size orientation prediction english emoji dates numbers components
        phrases""",
    "按键 Keys": """selection-keys t9-selection-keys syllable-keys previous-page-keys
        next-page-keys previous-candidate-keys next-candidate-keys first-character-keys
        last-character-keys forget-keys pin-keys mode-keys punctuation-keys width-keys""",
    "模型 Models": "learning reranker model",
}
CHOICES = {
    "full": "全拼 Full pinyin",
    "xiaohe": "小鹤双拼 Xiaohe",
    "ziranma": "自然码双拼 Ziranma",
    "microsoft": "微软双拼 Microsoft",
    "abc": "智能ABC双拼 ABC",
    "ziguang": "紫光双拼 Ziguang",
    "jiajia": "拼音加加双拼 Jiajia",
    "sogou": "搜狗双拼 Sogou",
    "t9": "九宫格 Keypad",
    "zhuyin": "注音 Zhuyin",
    "simplified": "简体 Simplified",
    "traditional": "繁体 Traditional",
    "taiwan": "台湾繁体 Taiwan",
    "hongkong": "香港繁体 Hong Kong",
    "chinese": "中文 Chinese",
    "english": "英文 English",
    "latin": "英文 Latin",
    "half": "半角 Half",
    "width=full": "全角 Full",
    "off": "关 Off",
    "on": "开 On",
    "tab": "仅用 Tab 选取 Tab only",
    "horizontal": "横排 Horizontal",
    "vertical": "竖排 Vertical",
}
SPACING = 12
PAGE_HEIGHT = 440


def check_boxes(settings: Any, name: str, flags: list[str]) -> Any:
    grid = Gtk.Grid(column_spacing=SPACING)
    boxes = {flag: Gtk.CheckButton(label=flag) for flag in flags}

    def show(*_: Any) -> None:
        chosen = settings.get_strv(name)
        for flag, box in boxes.items():
            box.set_active(flag in chosen)

    def save(box: Any, flag: str) -> None:
        chosen = settings.get_strv(name)
        if box.get_active() != (flag in chosen):
            settings.set_strv(name, sorted(set(chosen) ^ {flag}))

    for place, (flag, box) in enumerate(boxes.items()):
        grid.attach(box, place % 3, place // 3, 1, 1)
        box.connect("toggled", save, flag)
    settings.connect(f"changed::{name}", show)
    show()
    return grid


def text_entry(settings: Any, name: str) -> Any:
    """Saves when the user leaves it, so that the engine never gets half a key name or path."""
    entry = Gtk.Entry()
    settings.bind(name, entry, "text", Gio.SettingsBindFlags.GET)

    def save(*_: Any) -> None:
        if entry.get_text() != settings.get_string(name):
            settings.set_string(name, entry.get_text())

    for signal in ("activate", "focus-out-event", "unmap"):
        entry.connect(signal, save)
    return entry


def control(settings: Any, key: Any) -> Any:
    name = key.get_name()
    kind, values = key.get_range().unpack()
    if kind == "flags":
        return check_boxes(settings, name, values)
    if kind == "enum":
        widget, bound = Gtk.ComboBoxText(), "active-id"
        for value in values:
            widget.append(value, CHOICES.get(f"{name}={value}") or CHOICES[value])
    elif kind == "range":
        widget, bound = Gtk.SpinButton.new_with_range(*values, 1), "value"
    elif key.get_value_type().dup_string() == "b":
        widget, bound = Gtk.Switch(halign=Gtk.Align.END), "active"
    else:
        return text_entry(settings, name)
    settings.bind(name, widget, bound, Gio.SettingsBindFlags.DEFAULT)
    return widget


def page(settings: Any, names: list[str]) -> Any:
    grid = Gtk.Grid(margin=SPACING, row_spacing=SPACING // 2, column_spacing=2 * SPACING)
    for row, name in enumerate(names):
        key = settings.props.settings_schema.get_key(name)
        summary, description = map(
            GLib.markup_escape_text, (key.get_summary(), key.get_description())
        )
        label = Gtk.Label(xalign=0, hexpand=True)
        label.set_markup(f'{summary}\n<span size="small" alpha="60%">{description}</span>')
        widget = control(settings, key)
        widget.set_valign(Gtk.Align.CENTER)
        label.set_mnemonic_widget(widget)
        grid.attach(label, 0, row, 1, 1)
        grid.attach(widget, 1, row, 1, 1)
    return Gtk.ScrolledWindow(
        child=grid, hscrollbar_policy=Gtk.PolicyType.NEVER, min_content_height=PAGE_HEIGHT
    )


def show_window(application: Any) -> None:
    if application.get_active_window():
        application.get_active_window().present()
        return
    settings = Gio.Settings(schema_id=SCHEMA)
    notebook = Gtk.Notebook()
    for title, names in PAGES.items():
        notebook.append_page(page(settings, names.split()), Gtk.Label(label=title))
    window = Gtk.ApplicationWindow(
        application=application, title="音字设置 Yinzi Settings", icon_name="input-keyboard"
    )
    window.add(notebook)
    window.show_all()


if __name__ == "__main__":
    application = Gtk.Application(application_id="org.freedesktop.IBus.Yinzi.Setup")
    application.connect("activate", show_window)
    sys.exit(application.run(sys.argv))
