"""A whole input method: key events go in, and a view comes out."""

import threading
from ctypes import byref, c_bool, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any

from ._composer import Composer, SegmentKind
from ._model import Model
from ._native import Borrowed, LockedHandle, call, expect, make, number, size, structure, values
from ._reranker import Reranker
from ._user import User

_Segment = structure(
    start=c_size_t, end=c_size_t, start_characters=c_size_t, end_characters=c_size_t, kind=c_int32
)
_Choice = structure(label=c_char_p, text=c_char_p, comment=c_char_p, kind=c_int32)
_View = structure(
    commit=c_char_p,
    preedit=c_char_p,
    cursor=c_size_t,
    cursor_characters=c_size_t,
    segments=c_void_p,
    segment_count=c_size_t,
    candidates=c_void_p,
    candidate_count=c_size_t,
    highlight=c_size_t,
    page=c_size_t,
    has_next_page=c_bool,
    is_predicting=c_bool,
    is_english=c_bool,
    is_full_width=c_bool,
    has_latin_punctuation=c_bool,
    syllables=c_void_p,
    syllable_count=c_size_t,
    syllable_keys=c_char_p,
)


class Modifier(IntFlag):
    """X11's modifier bits, and IBus's for a key that is going up."""

    SHIFT = 1
    CAPS_LOCK = 1 << 1
    CONTROL = 1 << 2
    ALT = 1 << 3
    SUPER = 1 << 6
    RELEASE = 1 << 30


class Field(IntEnum):
    """A private field teaches and predicts nothing. A password field gets every key itself."""

    NORMAL = 0
    PRIVATE = 1
    PASSWORD = 2


class CandidateKind(IntEnum):
    SENTENCE = 0
    WORD = 1
    KEYS = 2
    FORM = 3
    ENGLISH = 4
    SYMBOL = 5
    PHRASE = 6
    SHORTCUT = 7
    COMPOSED = 8


@dataclass(frozen=True)
class Choice:
    """A candidate on the page. `label` is the key that picks it, if any does."""

    label: str
    text: str
    comment: str
    kind: CandidateKind


@dataclass(frozen=True)
class ViewSegment:
    """`View.preedit[start:end]`."""

    start: int
    end: int
    kind: SegmentKind


@dataclass(frozen=True)
class View:
    """Insert `commit`, and draw the rest. `cursor` is an index in `preedit`."""

    commit: str
    preedit: str
    cursor: int
    segments: list[ViewSegment]
    candidates: list[Choice]
    highlight: int
    page: int
    has_next_page: bool
    is_predicting: bool
    is_english: bool
    is_full_width: bool
    has_latin_punctuation: bool
    syllables: list[str]
    syllable_keys: str


def _rows(kind: Any, address: int, count: int) -> list[list[Any]]:
    return [values(row) for row in (kind * count).from_address(address)] if count else []


def _strings(address: int, count: int) -> list[str]:
    texts: Any = (c_char_p * count).from_address(address) if count else []
    return [bytes(text or b"").decode() for text in texts]


class Session(LockedHandle):
    """An input method for one text field, such as `Session(layout="xiaohe", page_size=9)`."""

    _prefix = "session"

    def __init__(
        self,
        model: Model | None = None,
        user: User | None = None,
        reranker: Reranker | None = None,
        **options: str | int | bool,
    ) -> None:
        self._lock = threading.RLock()
        self._pointer = make("session", "session_new", expect(model, Model) or Model())
        self.composer.set_user(user)
        self.composer.set_reranker(reranker)
        for name, value in options.items():
            self.set_option(name, value)

    @property
    def composer(self) -> Composer:
        """The session's composer, for the user store and dictionaries."""
        composer = Composer.__new__(Composer)
        with self._lock:
            composer._lock = self._lock
            composer._pointer = Borrowed(self._pointer, self._ask(c_void_p, "composer"))
        return composer

    def set_context(self, text: str) -> None:
        """Gives the field's text before the cursor. It is ignored while there is input."""
        self._call("set_context", text)

    def set_field(self, field: Field) -> None:
        self._call("set_field", number(c_int32, field))

    def press(self, key: int | str, modifiers: int = 0) -> bool:
        """Takes an X11 keysym, a character, or a name such as "space" or "Control+period".

        Read the view next. If this returns False, the key then goes to the application.
        """
        if isinstance(key, str):
            keysym, named = c_uint32(), c_uint32()
            call("key_parse", key, byref(keysym), byref(named))
            key, modifiers = keysym.value, modifiers | named.value
        return self._flag("press", number(c_uint32, key), number(c_uint32, modifiers))

    def tap(self, key: int | str, modifiers: int = 0) -> bool:
        """Presses a key and releases it, which is how Shift switches to English."""
        with self._lock:
            is_handled = self.press(key, modifiers)
            self.press(key, modifiers | Modifier.RELEASE)
            return is_handled

    def view(self) -> View:
        """What to insert and what to draw. Text to commit is in one view only."""
        with self._lock:
            lent = _View.from_address(self._ask(c_void_p, "view"))
            segments = _rows(_Segment, lent.segments, lent.segment_count)
            choices = _rows(_Choice, lent.candidates, lent.candidate_count)
            return View(
                commit=lent.commit.decode(),
                preedit=lent.preedit.decode(),
                cursor=lent.cursor_characters,
                segments=[
                    ViewSegment(start, end, SegmentKind(kind))
                    for _, _, start, end, kind in segments
                ],
                candidates=[
                    Choice(label, text, comment, CandidateKind(kind))
                    for label, text, comment, kind in choices
                ],
                highlight=lent.highlight,
                page=lent.page,
                has_next_page=lent.has_next_page,
                is_predicting=lent.is_predicting,
                is_english=lent.is_english,
                is_full_width=lent.is_full_width,
                has_latin_punctuation=lent.has_latin_punctuation,
                syllables=_strings(lent.syllables, lent.syllable_count),
                syllable_keys=lent.syllable_keys.decode(),
            )

    def select(self, place: int) -> None:
        """Picks a candidate by its index in `View.candidates`, as a click does."""
        self._call("select", size(place))

    def select_syllable(self, index: int) -> None:
        """Fixes the keypad's next digits as one of `View.syllables`."""
        self._call("select_syllable", size(index))

    def unselect_syllable(self) -> bool:
        return self._flag("unselect_syllable")

    def turn_page(self, forward: bool = True) -> bool:
        return self._flag("turn_page", c_bool(forward))

    def move_highlight(self, forward: bool = True) -> bool:
        return self._flag("move_highlight", c_bool(forward))

    def click_preedit(self, index: int) -> None:
        """Puts the cursor at an index of `View.preedit`."""
        self._call("click_preedit", size(index))

    def commit(self) -> None:
        """Commits the highlighted candidate and the best conversion of the rest."""
        self._call("commit")

    def focus_out(self) -> None:
        """Commits the input as typed, and forgets the text before it."""
        self._call("focus_out")

    def reset(self) -> None:
        """Drops the input, and forgets the text before it."""
        self._call("reset")
