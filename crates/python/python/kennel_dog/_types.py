"""The shapes of what goes in."""

from collections.abc import Mapping
from datetime import timedelta
from os import PathLike
from typing import SupportsFloat, TypeAlias

Path: TypeAlias = str | PathLike[str]

Time: TypeAlias = int | str | timedelta | SupportsFloat
"""An int of ticks of 0.1 s, a time such as "16ms" or "1h30m", or a duration of NumPy or pandas."""

Item: TypeAlias = Time | tuple[str, Mapping[str, SupportsFloat]]
"""An event, an event with its fields, or a time to let pass."""
