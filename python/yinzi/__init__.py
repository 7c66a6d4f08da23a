"""Yinzi (音字) turns typed pinyin into Chinese sentences.

Failures raise `YinziError`. Objects free themselves, in any order; `close()` or `with` does it
sooner. Any of them may be shared by threads, and calls release the GIL.
"""

from ._composer import Candidate, Composer, Segment, SegmentKind
from ._model import Model, Tones, convert, pinyin
from ._native import Status, YinziError
from ._native import version as _version
from ._phrases import Phrase, PhraseKind
from ._reranker import Reranker
from ._scorer import Score, Scorer
from ._session import CandidateKind, Choice, Field, Modifier, Session, View, ViewSegment
from ._user import Dictionary, Health, ImportReport, SkippedRow, User, UserStatus
from ._words import Word, WordKind

__version__: str = _version()
__all__ = [
    "Candidate",
    "CandidateKind",
    "Choice",
    "Composer",
    "Dictionary",
    "Field",
    "Health",
    "ImportReport",
    "Model",
    "Modifier",
    "Phrase",
    "PhraseKind",
    "Reranker",
    "Score",
    "Scorer",
    "Segment",
    "SegmentKind",
    "Session",
    "SkippedRow",
    "Status",
    "Tones",
    "User",
    "UserStatus",
    "View",
    "ViewSegment",
    "Word",
    "WordKind",
    "YinziError",
    "convert",
    "pinyin",
]
