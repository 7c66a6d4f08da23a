"""The way to the C ABI. Arguments bring their C types, so no prototype is repeated here."""

import ctypes
import os
import threading
import weakref
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeVar

StrPath = str | os.PathLike[str]
_Self = TypeVar("_Self", bound="Handle")

_library = ctypes.CDLL(
    str(Path(__file__).with_name("libyinzi.dll" if os.name == "nt" else "libyinzi.so"))
)
_library.yinzi_last_error.restype = _library.yinzi_version.restype = ctypes.c_char_p


class Status(IntEnum):
    """What went wrong. yinzi.h describes each."""

    NULL_ARGUMENT = 1
    INVALID_UTF8 = 2
    INVALID_ARGUMENT = 3
    OUT_OF_RANGE = 4
    NOT_FOUND = 5
    IO = 6
    TRUNCATED = 7
    CORRUPT = 8
    NEWER_VERSION = 9
    PARSE = 10
    LIMIT_EXCEEDED = 11
    UNSUPPORTED = 12
    CANCELLED = 13
    INTERNAL = 14
    OUT_OF_MEMORY = 15


class YinziError(Exception):
    """A call failed, and changed nothing."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])


class Pointer:
    """Frees a C handle once no object and no call under way refers to it."""

    def __init__(self, kind: str, address: int) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        finalizer = weakref.finalize(self, _library[f"yinzi_{kind}_free"], self._as_parameter_)
        # At exit, daemon threads may still be using it.
        finalizer.atexit = False
        # The Python function that C may call for as long as the handle lives.
        self.callback: object = None


class Borrowed:
    """A C handle that lasts as long as its owner does, and keeps that alive."""

    def __init__(self, owner: "Pointer | Borrowed | None", address: int) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self.owner = owner


class Handle:
    """An object that owns a C handle."""

    _pointer: Pointer | Borrowed | None = None

    def close(self) -> None:
        """Frees the handle now. What was made from it, or given it, goes on working."""
        self._pointer = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class LockedHandle(Handle):
    """A composer or a session: one thread uses it at a time, and it lends strings for a while."""

    # Its functions are named yinzi_PREFIX_NAME.
    _prefix: str
    _lock: "threading.RLock"

    def close(self) -> None:
        # Not while another thread is copying what the handle lent.
        with self._lock:
            super().close()

    def set_option(self, name: str, value: str | int | bool) -> None:
        """True and False stand for "on" and "off". A session takes its composer's options too."""
        text = ("on" if value else "off") if isinstance(value, bool) else str(value)
        self._call("set_option", name, text)

    def option(self, name: str) -> str:
        return self._text("option", name)

    def _call(self, name: str, *arguments: object) -> None:
        with self._lock:
            call(f"{self._prefix}_{name}", self, *arguments)

    def _ask(self, kind: Any, name: str, *arguments: object) -> Any:
        with self._lock:
            return ask(kind, f"{self._prefix}_{name}", self, *arguments)

    def _keep(self, callback: object) -> None:
        """Keeps a callback alive with the C handle, which a borrowed object doesn't outlast."""
        pointer = self._pointer
        while isinstance(pointer, Borrowed):
            pointer = pointer.owner
        if pointer:
            pointer.callback = callback

    def _flag(self, name: str, *arguments: object) -> bool:
        return bool(self._ask(ctypes.c_bool, name, *arguments))

    def _text(self, name: str, *arguments: object) -> str:
        return bytes(self._ask(ctypes.c_char_p, name, *arguments) or b"").decode()


def _argument(value: object) -> object:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str):
        if "\0" in value:
            raise YinziError(Status.INVALID_ARGUMENT, "a string holds a NUL")
        # The library refuses lone surrogates, without quoting the text as Python would.
        return value.encode(errors="surrogatepass")
    if isinstance(value, Handle):
        if (pointer := value._pointer) is None:
            raise ValueError(f"the {type(value).__name__} is closed")
        return pointer
    if isinstance(value, (int, float, bytes)):
        raise TypeError(f"unexpected {type(value).__name__}")
    return value


def expect(value: object, kind: type[Handle]) -> object:
    """Lets through None or a `kind`: C would take any other handle for one."""
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}")
    return value


def number(kind: Any, value: int) -> object:
    """`value` as a C integer, which ctypes would silently wrap round."""
    converted = kind(value)
    if converted.value != value:
        raise YinziError(Status.OUT_OF_RANGE, f"{value} is out of range")
    return converted


def size(value: int) -> object:
    return number(ctypes.c_size_t, value)


def call(name: str, *arguments: object) -> None:
    """Calls yinzi_NAME. Numbers must already have their C types."""
    if status := getattr(_library, f"yinzi_{name}")(*map(_argument, arguments)):
        raise YinziError(Status(status), _library.yinzi_last_error().decode())


def ask(kind: Any, name: str, *arguments: object) -> Any:
    """Calls a function whose last parameter is its result, of the C type `kind`."""
    result = kind()
    call(name, *arguments, ctypes.byref(result))
    return result if isinstance(result, ctypes.Structure) else result.value


def make(kind: str, name: str, *arguments: object) -> Pointer:
    """Calls a function that gives a handle for yinzi_KIND_free."""
    return Pointer(kind, ask(ctypes.c_void_p, name, *arguments))


def given_text(name: str, *arguments: object) -> str:
    """Calls a function that gives a string away."""
    string = make("string", name, *arguments)
    return ctypes.string_at(string._as_parameter_).decode()


def structure(**fields: Any) -> Any:
    """A C struct's type."""
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


def values(struct: Any) -> list[Any]:
    """A struct's fields in order, with copies of its strings."""
    fields = (getattr(struct, name) for name, _ in struct._fields_)
    return [field.decode() if isinstance(field, bytes) else field for field in fields]


def version() -> str:
    return str(_library.yinzi_version().decode())
