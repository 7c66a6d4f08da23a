"""The optional second pass."""

from ._native import Handle, StrPath, given_text, make


class Reranker(Handle):
    """A file from `yinzi reranker fetch`; by default, the one in the user's data folder."""

    def __init__(self, path: StrPath | None = None) -> None:
        found = given_text("reranker_find") if path is None else path
        self._pointer = make("reranker", "reranker_open", found)
