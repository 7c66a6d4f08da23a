"""The custom phrases that a user store lists."""

from ctypes import c_char_p, c_int32, c_size_t, c_uint32
from dataclasses import dataclass
from enum import IntEnum

from ._native import Pointer, ask, size, structure, values

_Phrase = structure(code=c_char_p, text=c_char_p, place=c_uint32, kind=c_int32)


class PhraseKind(IntEnum):
    """A dynamic phrase has variables such as `$year`. A pin is first for its keys."""

    PLAIN = 0
    DYNAMIC = 1
    PIN = 2


@dataclass(frozen=True)
class Phrase:
    """`text` is offered at `place`, from 1, when the keys are `code`."""

    code: str
    text: str
    place: int
    kind: PhraseKind


def read_phrases(phrases: Pointer) -> list[Phrase]:
    count = ask(c_size_t, "phrases_count", phrases)
    rows = (values(ask(_Phrase, "phrases_get", phrases, size(index))) for index in range(count))
    return [Phrase(code, text, place, PhraseKind(kind)) for code, text, place, kind in rows]
