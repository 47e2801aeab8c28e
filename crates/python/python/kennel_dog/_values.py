"""Python's, NumPy's and pandas' values, as the engine takes them. Neither library is imported."""

import sys
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any

from ._error import KennelError

_SECOND = 10**9
_NANOS = {"W": 604_800 * _SECOND, "D": 86_400 * _SECOND, "h": 3600 * _SECOND, "m": 60 * _SECOND}
_NANOS |= {"s": _SECOND, "ms": 10**6, "us": 1000, "ns": 1}


def plain(value: Any) -> Any:
    """The same as a bool, a number, text, a dict or None. A duration becomes text with a unit."""
    if type(value) in (int, bool, str, type(None)):
        return value
    if isinstance(value, timedelta):
        # pandas' own has nanoseconds too.
        nanos = value // timedelta(microseconds=1) * 1000 + getattr(value, "nanoseconds", 0)
        return f"{nanos}ns"
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic | numpy.ndarray) and value.ndim == 0:
        value = value[()]
        if isinstance(value, numpy.timedelta64):
            unit, step = numpy.datetime_data(value.dtype)
            if numpy.isnat(value) or unit not in _NANOS:
                raise KennelError(f"{value!r} is no length of time in a unit from ns to weeks")
            return f"{int(value.astype('int64')) * step * _NANOS[unit]}ns"
        if isinstance(value, numpy.bool_):
            return bool(value)
        if isinstance(value, numpy.floating):
            # As it prints, so that a float32 of 0.1 is 0.1.
            value = float(str(value))
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        # Past this, a float is only near the whole number that was meant.
        is_whole = float(value).is_integer() and abs(float(value)) < 2**53
        return int(float(value)) if is_whole else float(value)
    if isinstance(value, str | PathLike):
        return fspath(value)
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    raise KennelError(f"{value!r} is no number, no text and no length of time")


def time(value: Any) -> float | str:
    """Ticks, or text with a unit. A float is neither, since elsewhere in Python it is seconds."""
    given = plain(value)
    if isinstance(given, bool) or not isinstance(given, int | float | str):
        raise KennelError(f"{value!r} is no length of time")
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        if isinstance(given, int | float) and given < 0:
            raise KennelError(f"the time {value!r} is negative")
        hint = f"give an int of ticks, or timedelta(seconds={value})"
        raise KennelError(f"{value!r} could be ticks or seconds: {hint}")
    return given


def action_id(value: Any) -> int:
    given = plain(value)
    if type(given) is not int:
        raise KennelError(f"{value!r} is not the id of an action")
    return given


def fields(given: Mapping[str, Any]) -> dict[str, float]:
    """The numbers of an event. A duration is none, since the field's unit is not known."""
    numbers = {}
    for key, value in given.items():
        try:
            number = value if type(value) is float else plain(value)
        except KennelError:
            number = None
        if not isinstance(number, int | float):
            raise KennelError(f"the field `{key}` is not a finite number, but {value!r}")
        numbers[key] = number
    return numbers


def item(given: Any) -> object:
    """One of the items of `send_all`."""
    if isinstance(given, str):
        return given
    if isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[0], str):
        if not isinstance(given[1], Mapping):
            raise KennelError(f"the fields of {given[0]} must be a dict, and not {given[1]!r}")
        return [given[0], fields(given[1])]
    return time(given)


def flag_values(value: Any) -> list[str]:
    """A flag's values, as the command takes them. That of a switch is empty."""
    values = map(plain, value if isinstance(value, list | tuple) else [value])
    return [
        "" if one is True else str(one) for one in values if one is not False and one is not None
    ]
