"""How probable a text is."""

from __future__ import annotations

from ctypes import c_double, c_int32, c_size_t, c_uint32
from dataclasses import dataclass
from typing import Literal

from ._model import Model
from ._native import Handle, StrPath, ask, call, expect, make, number, structure, values
from ._words import Word, list_words

Smoothing = Literal["kneser-ney", "none"]

_Score = structure(
    probability=c_double,
    log10=c_double,
    perplexity=c_double,
    tokens=c_size_t,
    unknown_words=c_size_t,
)


@dataclass(frozen=True)
class Score:
    """`probability` underflows to 0 on long text; `log10` doesn't."""

    probability: float
    log10: float
    perplexity: float
    tokens: int
    unknown_words: int


class Scorer(Handle):
    """A word n-gram: that of `model`, or of the built-in model."""

    def __init__(self, model: Model | None = None) -> None:
        self._pointer = make("scorer", "scorer_from_model", expect(model, Model) or Model())

    @classmethod
    def _made_by(cls, name: str, *arguments: object) -> Scorer:
        scorer = cls.__new__(cls)
        scorer._pointer = make("scorer", name, *arguments)
        return scorer

    @classmethod
    def from_text(cls, corpus: str, order: int = 2, smoothing: Smoothing = "kneser-ney") -> Scorer:
        """Counts the n-grams of raw Chinese text."""
        return cls._made_by("scorer_from_text", corpus, number(c_uint32, order), smoothing)

    @classmethod
    def from_file(
        cls, path: StrPath, order: int = 2, smoothing: Smoothing = "kneser-ney"
    ) -> Scorer:
        """Counts the n-grams of a text file, which may be compressed."""
        return cls._made_by("scorer_from_file", path, number(c_uint32, order), smoothing)

    @classmethod
    def load(cls, path: StrPath) -> Scorer:
        """Loads a saved scorer or an ARPA file."""
        return cls._made_by("scorer_load", path)

    def save(self, path: StrPath) -> None:
        """Saves as ARPA if the name ends in .arpa, .gz, .bz2, .xz or .zst, and else as binary."""
        call("scorer_save", self, path)

    @property
    def order(self) -> int:
        return int(ask(c_uint32, "scorer_order", self))

    def score(self, text: str, *, segmented: bool = False) -> Score:
        """Segmented text has a sentence a line, with spaces between its words."""
        return Score(*values(ask(_Score, "scorer_score", self, text, c_int32(segmented))))

    def probability(self, text: str) -> float:
        return self.score(text).probability

    def log10(self, text: str) -> float:
        return self.score(text).log10

    def words(self, text: str, *, segmented: bool = False) -> list[Word]:
        """The words and sentence ends, each with its share of the score."""
        return list_words("scorer_words", self, text, c_int32(segmented))
