"""The lists of words that scorers and user stores give."""

from ctypes import c_char_p, c_double, c_int32, c_size_t
from dataclasses import dataclass
from enum import IntEnum

from ._native import ask, make, size, structure, values

_Word = structure(text=c_char_p, pinyin=c_char_p, log10=c_double, kind=c_int32)


class WordKind(IntEnum):
    """A scorer gives the first three, and a user store the others."""

    KNOWN = 0
    UNKNOWN = 1
    END = 2
    ADDED = 3
    LEARNED = 4
    HIDDEN = 5


@dataclass(frozen=True)
class Word:
    """`log10` is a share of a text's probability or, from a user store, a frequency."""

    text: str
    pinyin: str
    log10: float
    kind: WordKind


def list_words(name: str, *arguments: object) -> list[Word]:
    words = make("words", name, *arguments)
    count = ask(c_size_t, "words_count", words)
    rows = (values(ask(_Word, "words_get", words, size(index))) for index in range(count))
    return [Word(text, pinyin, log10, WordKind(kind)) for text, pinyin, log10, kind in rows]
