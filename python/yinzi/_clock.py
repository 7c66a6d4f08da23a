"""A Python function as a composer's clock."""

import math
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_bool, c_int32, c_int64, c_void_p
from datetime import datetime, timedelta
from typing import Any

Clock = Callable[[], datetime | None]
_Callback = CFUNCTYPE(c_bool, c_void_p, POINTER(c_int64), POINTER(c_int32))


def as_callback(clock: Clock) -> object:
    """A YinziClock. An exception cannot pass through C, so it counts as telling no time."""

    def tell(_: object, unix_seconds: Any, utc_offset: Any) -> bool:
        try:
            if (now := clock()) is None:
                return False
            zoned = now if now.tzinfo else now.astimezone()
            unix_seconds[0] = math.floor(zoned.timestamp())
            utc_offset[0] = int((zoned.utcoffset() or timedelta()).total_seconds())
        except BaseException:
            return False
        return True

    return _Callback(tell)
