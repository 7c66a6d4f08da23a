"""The time of an edit at the start of the longest input, for builds of the library side by side.

Usage: python3 bench/edit.py KEYS.txt LIBYINZI.so...

The file's lines are joined and cut into inputs of 511 keys. An edit types a key before all of them
or takes it back, and then reads the preedit and five candidates.
"""

import ctypes
import sys
import time
from pathlib import Path
from statistics import mean

import corpus

KEYS = 511
PAGE = 5
ROUNDS = 3


class Composer:
    """Uses only calls that every release has."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(str(Path(path).resolve()))
        model, self.handle = ctypes.c_void_p(), ctypes.c_void_p()
        if self.library.yinzi_model_open(None, ctypes.byref(model)):
            raise SystemExit(f"{path} has no built-in model")
        self.library.yinzi_composer_new(model, ctypes.byref(self.handle))

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, f"yinzi_composer_{name}")(self.handle, *arguments):
            raise SystemExit(f"yinzi_composer_{name} failed")

    def time(self, name: str, argument: bytes | None) -> float:
        """The milliseconds of CPU time for a call and for reading its results."""
        text = ctypes.byref(ctypes.c_char_p())
        start = time.thread_time()
        self.call(name, argument)
        self.call("preedit", text)
        for index in range(PAGE):
            self.call("candidate", ctypes.c_size_t(index), text)
        return 1000 * (time.thread_time() - start)

    def time_edits(self, keys: bytes) -> list[float]:
        self.call("clear")
        self.time("type", keys)
        self.call("set_cursor", ctypes.c_size_t(0))
        edits = (
            edit for key in (b"a", b"w", b"z") for edit in (("type", key), ("backspace", None))
        )
        return [self.time(*edit) for edit in edits]


def main(keys_path: str, *libraries: str) -> None:
    keys = "".join(line.strip() for _, line in corpus.read_rows(Path(keys_path))).encode()
    inputs = [keys[end - KEYS : end] for end in range(KEYS, len(keys) + 1, KEYS)]
    if not inputs:
        raise SystemExit(f"{keys_path} has fewer than {KEYS} keys")
    composers = {path: Composer(path) for path in libraries}
    times: dict[str, list[float]] = {path: [] for path in libraries}
    for keys in ROUNDS * inputs:
        for path, composer in composers.items():
            times[path] += composer.time_edits(keys)
    for path, measured in times.items():
        print(f"{mean(measured):6.1f} ms  {path}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
