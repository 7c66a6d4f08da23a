"""Conversion models."""

from ctypes import c_char_p, c_int32
from enum import IntEnum

from ._native import Handle, StrPath, given_text, make, size


class Tones(IntEnum):
    """How pinyin shows tones."""

    MARKS = 0
    DIGITS = 1
    NONE = 2


class Model(Handle):
    """The model in a file, or the built-in one.

    Processes share the memory of a `mapped` file, but writing into that file kills them.
    """

    def __init__(self, path: StrPath | None = None, *, mapped: bool = False) -> None:
        self._pointer = make("model", "model_open_mapped" if mapped else "model_open", path)

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> "Model":
        """The model in the contents of a model file, which are copied."""
        contents = data if isinstance(data, bytes) else memoryview(data).tobytes()
        model = cls.__new__(cls)
        model._pointer = make("model", "model_open_bytes", c_char_p(contents), size(len(contents)))
        return model

    def convert(self, pinyin: str) -> str:
        """Converts a line of pinyin as people write it. Digits and punctuation pass through."""
        return given_text("convert", self, pinyin)

    def pinyin(self, text: str, tones: Tones = Tones.MARKS) -> str:
        """The pinyin of Simplified or Traditional text, with readings and tones chosen by word."""
        return given_text("pinyin", self, text, c_int32(tones))


def convert(pinyin: str) -> str:
    """Converts a line of pinyin with the built-in model."""
    return Model().convert(pinyin)


def pinyin(text: str, tones: Tones = Tones.MARKS) -> str:
    """The pinyin of a text, by the built-in model."""
    return Model().pinyin(text, tones)
