"""Typing, key by key."""

import threading
from collections.abc import Iterator
from ctypes import c_bool, c_char_p, c_double, c_int32, c_size_t, c_uint32
from dataclasses import dataclass
from enum import IntEnum
from itertools import count, islice

from ._clock import Clock, as_callback
from ._model import Model
from ._native import LockedHandle, expect, given_text, make, number, size, structure, values
from ._reranker import Reranker
from ._user import Dictionary, User

_Info = structure(
    pinyin=c_char_p, score=c_double, key_start=c_size_t, key_end=c_size_t, is_correction=c_bool
)
_Segment = structure(
    start=c_size_t, end=c_size_t, key_start=c_size_t, key_end=c_size_t, kind=c_int32
)


@dataclass(frozen=True)
class Candidate:
    """It consumes `Composer.keys[key_start:key_end]`. Pass `index` to `Composer.select`."""

    index: int
    text: str
    pinyin: str
    score: float
    key_start: int
    key_end: int
    is_correction: bool


class SegmentKind(IntEnum):
    SELECTED = 0
    SYLLABLE = 1
    LITERAL = 2


@dataclass(frozen=True)
class Segment:
    """`Composer.preedit[start:end]`, which stands for `Composer.keys[key_start:key_end]`."""

    start: int
    end: int
    key_start: int
    key_end: int
    kind: SegmentKind


class Composer(LockedHandle):
    """One input field's worth of typing, such as `Composer(layout="xiaohe", fuzzy="z-zh")`."""

    _prefix = "composer"

    def __init__(
        self,
        model: Model | None = None,
        user: User | None = None,
        reranker: Reranker | None = None,
        **options: str | int | bool,
    ) -> None:
        self._lock = threading.RLock()
        self._pointer = make("composer", "composer_new", expect(model, Model) or Model())
        self.set_user(user)
        self.set_reranker(reranker)
        for name, value in options.items():
            self.set_option(name, value)

    def _texts(self, name: str) -> Iterator[str]:
        indices = count()
        return iter(lambda: self._text(name, size(next(indices))), "")

    def _characters_before(self, offset: int) -> int:
        return len(self.preedit.encode()[:offset].decode())

    @property
    def context(self) -> str:
        """The text before the input. Commits add to it."""
        return self._text("context")

    @context.setter
    def context(self, text: str) -> None:
        self._call("set_context", text)

    def append_context(self, text: str) -> None:
        self._call("append_context", text)

    def clear(self) -> None:
        """Drops the input and keeps the context."""
        self._call("clear")

    def reset(self) -> None:
        """Drops the input and the context."""
        self._call("reset")

    def convert(self, pinyin: str) -> str:
        """Converts a line under the options and the context, apart from the input."""
        with self._lock:
            return given_text("composer_convert", self, pinyin)

    def type(self, keys: str) -> None:
        """Inserts keys at the cursor."""
        self._call("type", keys)

    def takes_key(self, key: str) -> bool:
        """Whether `key` is pinyin, under the layout and at this point of the input."""
        return self._flag("takes_key", c_uint32(ord(key)))

    def punctuate(self, key: str) -> str:
        """The Chinese mark for `key`, or the key itself. Either joins the context."""
        return self._text("punctuate", c_uint32(ord(key))) or key

    @property
    def keys(self) -> str:
        return self._text("keys")

    def backspace(self) -> bool:
        return self._flag("backspace")

    def delete(self) -> bool:
        return self._flag("delete")

    @property
    def cursor(self) -> int:
        """How many keys are before the cursor."""
        return int(self._ask(c_size_t, "cursor"))

    @cursor.setter
    def cursor(self, position: int) -> None:
        self._call("set_cursor", size(position))

    def move_by_keys(self, keys: int) -> bool:
        return self._flag("move_by_keys", number(c_int32, keys))

    def move_by_syllables(self, syllables: int) -> bool:
        return self._flag("move_by_syllables", number(c_int32, syllables))

    @property
    def preedit(self) -> str:
        """The selected text, then the other keys by syllable."""
        return self._text("preedit")

    @property
    def preedit_cursor(self) -> int:
        """The cursor, as an index in `preedit`."""
        with self._lock:
            return self._characters_before(self._ask(c_size_t, "preedit_cursor"))

    def segments(self) -> list[Segment]:
        with self._lock:
            indices = range(self._ask(c_size_t, "segment_count"))
            rows = (values(self._ask(_Segment, "segment", size(index))) for index in indices)
            at = self._characters_before
            return [
                Segment(at(start), at(end), key_start, key_end, SegmentKind(kind))
                for start, end, key_start, key_end, kind in rows
            ]

    def candidates(self, limit: int | None = 5, start: int = 0) -> list[Candidate]:
        """A page of candidates: conversions of the whole input, then words for its beginning."""
        with self._lock:
            texts = islice(enumerate(self._texts("candidate")), start, None)
            return [
                Candidate(index, text, *values(self._ask(_Info, "candidate_info", size(index))))
                for index, text in islice(texts, limit)
            ]

    def probability(self, index: int, position: int | None = None) -> float:
        """The posterior probability of a candidate, or of its character at `position`."""
        if position is None:
            return float(self._ask(c_double, "candidate_probability", size(index)))
        return float(self._ask(c_double, "character_probability", size(index), size(position)))

    def predictions(self, limit: int | None = 5) -> list[str]:
        """Likely next words. To take one, pass it to `append_context`."""
        with self._lock:
            return list(islice(self._texts("prediction"), limit))

    def syllables(self) -> list[str]:
        """Under the layout t9, what the first digits that are not fixed can mean."""
        with self._lock:
            return list(self._texts("syllable"))

    def select_syllable(self, index: int) -> None:
        """Fixes those digits as one of `syllables()`, until they are edited."""
        self._call("select_syllable", size(index))

    def unselect_syllable(self) -> bool:
        return self._flag("unselect_syllable")

    def select(self, index: int, position: int | None = None) -> None:
        """Fixes a candidate, or only its character at `position`, and converts the rest again."""
        if position is None:
            self._call("select", size(index))
        else:
            self._call("select_character", size(index), size(position))

    def unselect(self) -> bool:
        return self._flag("unselect")

    @property
    def is_all_selected(self) -> bool:
        return self._flag("is_all_selected")

    def commit(self) -> str:
        """The selected text and the best conversion of the rest. It teaches the user store."""
        return self._text("commit")

    def commit_raw(self) -> str:
        """The selected text and the rest as typed. It teaches only English words."""
        return self._text("commit_raw")

    def set_user(self, user: User | None) -> None:
        self._call("set_user", expect(user, User))

    def set_reranker(self, reranker: Reranker | None) -> None:
        self._call("set_reranker", expect(reranker, Reranker))

    def set_clock(self, clock: Clock | None) -> None:
        """Sets what tells the time for dates and dynamic phrases, or None for the system's clock.

        `clock()` gives a datetime, in the system's zone if it names none, or None to have no date
        offered. It must not use the composer.
        """
        callback = None if clock is None else as_callback(clock)
        with self._lock:
            self._call("set_clock", callback, None)
            self._keep(callback)

    def attach(self, dictionary: Dictionary) -> None:
        self._call("attach", expect(dictionary, Dictionary))

    def detach(self, dictionary: Dictionary) -> bool:
        return self._flag("detach", expect(dictionary, Dictionary))

    def undo_lesson(self) -> bool:
        """Takes back what the last commit taught."""
        return self._flag("undo_lesson")

    def forget_candidate(self, index: int) -> bool:
        return self._flag("forget_candidate", size(index))

    def hide_candidate(self, index: int) -> None:
        self._call("hide_candidate", size(index))

    def pin_candidate(self, index: int) -> None:
        """Makes a candidate the first for its keys, and keeps that in the user store."""
        self._call("pin_candidate", size(index))

    def unpin_candidate(self, index: int) -> bool:
        return self._flag("unpin_candidate", size(index))

    def is_pinned(self, index: int) -> bool:
        return self._flag("is_pinned", size(index))
