"""The shapes of what goes in and comes out."""

from datetime import timedelta
from os import PathLike
from typing import Any, TypeAlias, TypedDict

Path: TypeAlias = str | PathLike[str]

Time: TypeAlias = int | str | timedelta
"""Whole ticks of 0.1 s, or a time such as "16ms" or "1h30m"."""

Step: TypeAlias = dict[str, Any]
"""A record of the JSON trace. Its `type` says which keys it has besides `tick`."""


class Action(TypedDict):
    """The action that a dog is playing, or is changing posture for."""

    action: str
    file: str
    has_begun: bool
    ticks_left: int


class Weight(TypedDict):
    """One arc of a choice, with the weight that its file gives and the one that it has now."""

    file: str
    state: int
    condition: str
    action: str | None
    goto: int
    line: int
    instinct: float
    weight: float
