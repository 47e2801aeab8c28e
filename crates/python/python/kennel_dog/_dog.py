from __future__ import annotations

import json
import operator
import warnings
from collections.abc import Mapping, Sequence
from datetime import timedelta
from os import PathLike, fspath
from typing import Any, Literal, cast

from . import _native
from ._error import KennelError, KennelWarning
from ._sources import Behavior, Pack
from ._types import Action, Path, Step, Time, Weight

Settings = Mapping[str, float | str | bool]
LogFlags = Mapping[str, Path | int | Sequence[Path | int]]


def _time(time: Time) -> str:
    return f"{time // timedelta(microseconds=1)}us" if isinstance(time, timedelta) else str(time)


def _options(**options: object) -> str:
    def plain(value: Any) -> object:
        # NumPy's integers, and mappings other than dicts.
        return dict(value) if isinstance(value, Mapping) else operator.index(value)

    return json.dumps(options, default=plain)


def _pack(pack: Pack | Path | None, lenient: bool) -> _native.Source:
    return (pack if isinstance(pack, Pack) else Pack(pack, lenient=lenient))._source


class Dog:
    """A pet that moves only when it is told to. Each call returns the steps that it caused.

    The options are the command's flags of the same names. With none, it is a newborn of the
    built-in pack. `settings` is `--set`, as in `{"joy": 80}`, and `bindings` is `--bind`, as in
    `{"system(3)": "DONE"}`. With `record`, the dog keeps its `log`.

    It can be copied and pickled. Use one dog on one thread at a time.
    """

    __slots__ = ("__weakref__", "_dog")

    def __init__(
        self,
        pack: Pack | Path | None = None,
        *,
        behavior: Behavior | Path | None = None,
        model: str | None = None,
        personality: str | None = None,
        seed: int = 0,
        settings: Settings | None = None,
        bindings: Mapping[str, str] | None = None,
        levels: Literal["events", "held"] | None = None,
        learning: bool = True,
        lenient: bool = False,
        record: bool = False,
    ) -> None:
        if behavior is None:
            source = _pack(pack, lenient)
        elif pack is not None:
            raise KennelError("a dog runs either a pack or one behavior, and this has both")
        elif isinstance(behavior, Behavior):
            source = behavior._source
        else:
            source = Behavior.open(behavior, lenient=lenient)._source
        options = _options(
            model=model,
            personality=personality,
            seed=seed,
            settings=settings,
            bindings=bindings,
            levels=levels,
            learning=learning,
            lenient=lenient,
            record=record,
        )
        self._dog = _native.Dog.fresh(source, options)

    @classmethod
    def load(
        cls,
        text: str,
        pack: Pack | Path | None = None,
        *,
        after: Time | None = None,
        seed: int | None = None,
        settings: Settings | None = None,
        bindings: Mapping[str, str] | None = None,
        levels: Literal["events", "held"] | None = None,
        learning: bool | None = None,
        lenient: bool = False,
        record: bool = False,
    ) -> Dog:
        """The dog of a dog file's text. Its ticks count from where it was saved.

        It finds its own pack, unless that was in memory. With `after`, it was off for that long.
        It has the options that it was made with, and those given here hold for this run.
        """
        options = _options(
            after=None if after is None else _time(after),
            seed=seed,
            settings=settings,
            bindings=bindings,
            levels=levels,
            learning=learning,
            lenient=lenient,
            record=record,
        )
        source = None if pack is None else _pack(pack, lenient)
        return cls._of(_native.Dog.load(text, source, options))

    @classmethod
    def _of(cls, native: _native.Dog) -> Dog:
        dog = cls.__new__(cls)
        dog._dog = native
        return dog

    def advance(self, time: Time = 1) -> list[Step]:
        """Runs to the end of the tick that is this much later.

        What is left over from whole ticks counts in the next call, so frames of any length add up.
        """
        return self._dog.advance(_time(time) if isinstance(time, timedelta) else time)

    def send(self, event: str, /, **fields: float) -> list[Step]:
        """Delivers an event in the present tick."""
        return self._dog.send(event, fields)

    def finish(self) -> list[Step]:
        """Ends the present action now, as if its time had run out."""
        return self._dog.finish()

    def set(self, key: str, value: float | str) -> list[Step]:
        """Sets a gauge, as in `set("joy", 80)`, or a state, as in `set("state", "b_mode:10")`."""
        return self._dog.set(key, str(value))

    def replay(
        self,
        log: Path | Sequence[Path],
        *,
        until: Time | None = None,
        flags: LogFlags | None = None,
    ) -> list[Step]:
        """Plays a log file, or several merged by time, from the present tick. Other threads run on.

        `flags` are the command's flags for reading logs, as in `{"time-unit": "ms", "sort": True}`.
        """
        logs = [log] if isinstance(log, str | PathLike) else list(log)
        pairs = [
            (flag.replace("_", "-"), text)
            for flag, value in (flags or {}).items()
            for text in _flag_values(value)
        ]
        steps, doubts = self._dog.replay(logs, None if until is None else _time(until), pairs)
        for doubt in doubts:
            warnings.warn(doubt, KennelWarning, stacklevel=2)
        return steps

    def save(self) -> str:
        """The text of its dog file, which the command and the JavaScript package read too."""
        return self._dog.save()

    def log(self) -> str:
        """All that a dog made with `record=True` has been told, as a log."""
        return self._dog.log()

    def copy(self) -> Dog:
        """A complete, independent copy, for looking ahead or for undo."""
        return self._of(self._dog.copy())

    def state(self) -> dict[str, Any]:
        """Its `states`, `timers`, `levels`, `gauges`, `counters` and so on: the `where` record."""
        return dict(json.loads(self._dog.state()))

    def weights(self) -> list[Weight]:
        """Every arc of a choice, in the order of the files."""
        return list(json.loads(self._dog.weights()))

    @property
    def tick(self) -> int:
        """The present tick."""
        return self._dog.tick()

    @property
    def next_deadline(self) -> int | None:
        """The next tick in which something happens by itself; None if only an event can move it."""
        return self._dog.next_deadline()

    @property
    def posture(self) -> str:
        """STD (standing), SIT, SLP (lying) or STA (on the station)."""
        return self._dog.posture()

    @property
    def action(self) -> Action | None:
        """The present action, with its time left."""
        return cast("Action | None", json.loads(self._dog.action()))

    @property
    def warnings(self) -> list[str]:
        """What the command would print as it loads this dog."""
        return self._dog.warnings()

    def __copy__(self) -> Dog:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Dog:
        return self.copy()

    def __repr__(self) -> str:
        state = self.state()
        name = state.get("personality") or ", ".join(state["states"])
        return f"<Dog {name}, in tick {self.tick}>"


def _flag_values(value: Path | int | Sequence[Path | int]) -> Sequence[str]:
    if isinstance(value, bool):
        return [""] if value else []
    values = [value] if isinstance(value, str | int | PathLike) else value
    return [str(one) if isinstance(one, int) else fspath(one) for one in values]


def replay(
    log: Path | Sequence[Path],
    *,
    until: Time | None = None,
    flags: LogFlags | None = None,
    **options: Any,
) -> list[Step]:
    """The steps of a fresh `Dog(**options)` for a log, ready for `pandas.DataFrame`."""
    return Dog(**options).replay(log, until=until, flags=flags)
