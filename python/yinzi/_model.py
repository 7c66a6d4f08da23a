"""Conversion models."""

from ._native import Handle, StrPath, given_text, make


class Model(Handle):
    """The model in a file, or the built-in one."""

    def __init__(self, path: StrPath | None = None) -> None:
        self._pointer = make("model", "model_open", path)

    def convert(self, pinyin: str) -> str:
        """Converts a line of pinyin as people write it. Digits and punctuation pass through."""
        return given_text("convert", self, pinyin)


def convert(pinyin: str) -> str:
    """Converts a line of pinyin with the built-in model."""
    return Model().convert(pinyin)
