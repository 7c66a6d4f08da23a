"""The user's own words: the store that learns, and read-only dictionaries."""

from ctypes import byref, c_bool, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from enum import IntEnum

from ._model import Model
from ._native import (
    Handle,
    Pointer,
    StrPath,
    ask,
    call,
    expect,
    given_text,
    make,
    number,
    size,
    structure,
    values,
)
from ._phrases import Phrase, PhraseKind, read_phrases
from ._words import Word, WordKind, list_words

_Status = structure(waiting=c_size_t, dropped=c_size_t, health=c_int32)
_Summary = structure(format=c_char_p, taken=c_size_t, skipped=c_size_t, simplified=c_bool)
_Skipped = structure(line=c_size_t, reason=c_char_p)


class Health(IntEnum):
    """How the last use of a store's files went. Typing goes on whatever it is."""

    OK = 0
    BUSY = 1
    DAMAGED = 2
    DISK_FULL = 3
    READ_ONLY = 4
    NEWER_VERSION = 5
    FAILED = 6


@dataclass(frozen=True)
class UserStatus:
    """`waiting` lessons are not yet written; `dropped` ones were not learned."""

    health: Health
    message: str
    waiting: int
    dropped: int


@dataclass(frozen=True)
class SkippedRow:
    line: int
    reason: str


@dataclass(frozen=True)
class ImportReport:
    format: str
    taken: int
    skipped: list[SkippedRow]
    simplified: bool


def _read_report(report: Pointer) -> ImportReport:
    name, taken, skipped, simplified = values(ask(_Summary, "import_report_summary", report))
    rows = (ask(_Skipped, "import_report_skipped", report, size(i)) for i in range(skipped))
    return ImportReport(name, taken, [SkippedRow(*values(row)) for row in rows], simplified)


def _settings(options: dict[str, str]) -> str:
    return ",".join(f"{name}={value}" for name, value in options.items())


class User(Handle):
    """The store at `path`, created if need be, or one in memory that writes nothing."""

    def __init__(self, path: StrPath | None = None) -> None:
        self._pointer = (
            make("user", "user_in_memory") if path is None else make("user", "user_open", path)
        )

    def add(self, word: str, pinyin: str | None = None, model: Model | None = None) -> None:
        """Adds a word, which never fades. Without pinyin, the model gives its reading."""
        call("user_add", self, expect(model, Model), word, pinyin)

    def forget(self, word: str) -> bool:
        """Wipes a word from the store, and tells whether it was there."""
        return bool(ask(c_bool, "user_forget", self, word))

    def hide(self, word: str) -> None:
        """Stops a word from being offered, a built-in one too."""
        call("user_hide", self, word)

    def unhide(self, word: str) -> bool:
        return bool(ask(c_bool, "user_unhide", self, word))

    def clear(self) -> None:
        call("user_clear", self)

    def flush(self) -> None:
        """Writes the lessons that wait in memory, and picks up other processes' words."""
        call("user_flush", self)

    def words(self, kind: WordKind = WordKind.ADDED) -> list[Word]:
        """The added, learned or hidden words."""
        return list_words("user_words", self, number(c_int32, kind))

    def add_phrase(
        self, code: str, text: str, place: int = 1, kind: PhraseKind = PhraseKind.PLAIN
    ) -> None:
        """Adds a custom phrase. One that has the place already moves down."""
        call("user_add_phrase", self, code, text, number(c_uint32, place), number(c_int32, kind))

    def remove_phrase(self, code: str, text: str | None = None) -> bool:
        """Wipes one phrase of a code, or all of them, and tells whether there were any."""
        return bool(ask(c_bool, "user_remove_phrase", self, code, text))

    def unpin(self, code: str) -> bool:
        return bool(ask(c_bool, "user_unpin", self, code))

    def phrases(self) -> list[Phrase]:
        """The custom phrases and pins, by code and then in the order that they are offered."""
        return read_phrases(make("phrases", "user_phrases", self))

    def status(self) -> UserStatus:
        status = _Status()
        message = given_text("user_status", self, byref(status))
        return UserStatus(Health(status.health), message, status.waiting, status.dropped)

    def export_file(self, path: StrPath) -> None:
        call("user_export", self, path)

    def import_file(
        self, path: StrPath, model: Model | None = None, **options: str
    ) -> ImportReport:
        """Adds words, phrases or an export. The options are `format`, `encoding` and `simplify`."""
        arguments = expect(model, Model), path, _settings(options)
        return _read_report(make("import_report", "user_import", self, *arguments))


class Dictionary(Handle):
    """A saved dictionary, or any list that `User.import_file` reads, to attach to composers."""

    def __init__(self, path: StrPath, model: Model | None = None, **options: str) -> None:
        report = c_void_p()
        arguments = expect(model, Model), path, _settings(options), byref(report)
        self._pointer = make("dictionary", "dictionary_open", *arguments)
        self.report: ImportReport = _read_report(Pointer("import_report", report.value or 0))

    def save(self, path: StrPath) -> None:
        """Saves it in compiled form, which opens at once."""
        call("dictionary_save", self, path)
