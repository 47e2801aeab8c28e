from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, cast

from . import _native, _values
from ._error import KennelError, warn
from ._records import Action, State, Step, Weight
from ._sources import Behavior, Pack
from ._types import Item, Path, Time

if TYPE_CHECKING:
    from typing_extensions import Self

Settings = Mapping[str, Time]
LogFlags = Mapping[str, Path | Time | Sequence[Path | Time]]


def _options(steps: Iterable[str] | None, **options: object) -> str:
    types = [steps] if isinstance(steps, str) else steps
    return json.dumps({**_values.plain(options), "steps": None if types is None else list(types)})


def _pack(pack: Pack | Path | None, lenient: bool) -> _native.Source:
    return (pack if isinstance(pack, Pack) else Pack(pack, lenient=lenient))._source


class Dog:
    """A pet that moves only when it is told to. Each call returns the steps that it caused.

    The options are the command's flags of the same names. With none, it is a newborn of the
    built-in pack. `settings` is `--set`, as in `{"joy": 80}`, and `bindings` is `--bind`, as in
    `{"system(3)": "DONE"}`. With `record`, the dog keeps its `log`. With `steps`, as in
    `["action_begin"]`, its calls return only steps of those types.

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
        steps: Iterable[str] | None = None,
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
            steps,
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
        steps: Iterable[str] | None = None,
    ) -> Self:
        """The dog of a dog file's text. Its ticks count from where it was saved.

        It finds its own pack, unless that was in memory. With `after`, it was off for that long.
        It has the options that it was made with, but for `steps` and `record`. Those given here
        hold for this run.
        """
        options = _options(
            steps,
            after=None if after is None else _values.time(after),
            seed=seed,
            settings=settings,
            bindings=bindings,
            levels=levels,
            learning=learning,
            lenient=lenient,
            record=record,
        )
        source = None if pack is None else _pack(pack, lenient)
        dog = cls.__new__(cls)
        dog._dog = _native.Dog.load(text, source, options)
        return dog

    def advance(self, time: Time = 1) -> list[Step]:
        """Runs to the end of the tick that is this much later.

        What is left over from whole ticks counts in the next call, so frames of any length add up.
        """
        return self._dog.advance(time if type(time) is int else _values.time(time))

    def skip(self, time: Time) -> None:
        """Lives through that time as `advance` does, but keeps no step. Other threads run on."""
        self._dog.skip(_values.time(time))

    def send(self, event: str, /, **fields: SupportsFloat) -> list[Step]:
        """Delivers an event in the present tick."""
        return self._dog.send(event, _values.fields(fields) if fields else None)

    def send_all(self, items: Iterable[Item]) -> list[Step]:
        """Delivers events and lets time pass, as in `["PAT", "2s", ("BALL", {"size": 320})]`."""
        # Each of these would give its letters, bytes, keys or headings.
        if isinstance(items, str | bytes | bytearray | Mapping) or hasattr(items, "columns"):
            raise KennelError(f"`send_all` takes a list, and not one {type(items).__name__}")
        return self._dog.send_all(json.dumps(list(map(_values.item, items))))

    def finish(self, id: int | None = None, *, failed: bool = False) -> list[Step]:
        """Ends the action of this `id`, or else the present one, as if its time had run out."""
        return self._dog.finish(None if id is None else _values.action_id(id), bool(failed))

    def set(self, key: str, value: Time) -> list[Step]:
        """Sets a gauge, as in `set("joy", 80)`, or a state, as in `set("state", "b_mode:10")`."""
        return self._dog.set(key, str(_values.plain(value)))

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
        twin = self._dog.copy()
        steps = list(_play(twin, _open_logs(twin, log, until, flags), twin.tick(), False))
        self._dog = twin
        return steps

    def iter_replay(
        self,
        log: Path | Sequence[Path],
        *,
        until: Time | None = None,
        flags: LogFlags | None = None,
    ) -> Iterator[Step]:
        """As `replay`, but it yields the steps, so a log of any length takes little memory.

        The dog is in the tick of each step as it is yielded. Look at it, but do not move it until
        they end. It stays where it is if they stop early.
        """
        return _play(self._dog, _open_logs(self._dog, log, until, flags), self.tick, True)

    def save(self) -> str:
        """The text of its dog file, which the command and the JavaScript package read too."""
        return self._dog.save()

    def log(self) -> str:
        """All that a dog made with `record=True` has been told, as a log."""
        return self._dog.log()

    def copy(self) -> Self:
        """An independent copy, for looking ahead or for undo. It has a subclass's attributes."""
        twin = object.__new__(type(self))
        if hasattr(self, "__dict__"):
            vars(twin).update(vars(self))
        for member in (member for cls in type(self).__mro__ for member in vars(cls).values()):
            if isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):
                    member.__set__(twin, member.__get__(self))
        twin._dog = self._dog.copy()
        return twin

    def state(self) -> State:
        """Its `states`, `timers`, `levels`, `gauges`, `counters` and so on: the `where` record."""
        return cast("State", json.loads(self._dog.state()))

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
    def posture(self) -> str | None:
        """Such as STD (standing), SIT or SLP (lying); None for a pet without postures."""
        return self._dog.posture()

    @property
    def action(self) -> Action | None:
        """The present action, with its time left."""
        return cast("Action | None", json.loads(self._dog.action()))

    @property
    def warnings(self) -> list[str]:
        """What the command would print as it loads this dog."""
        return self._dog.warnings()

    def __copy__(self) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        state = self.state()
        name = state.get("personality") or ", ".join(state["states"])
        return f"<Dog {name}, in tick {self.tick}>"


def _open_logs(
    dog: _native.Dog, log: Path | Sequence[Path], until: Time | None, flags: LogFlags | None
) -> _native.Replay:
    if hasattr(log, "read") or hasattr(log, "columns"):
        raise KennelError(f"a log is given by its path, and not as a {type(log).__name__}")
    logs = [log] if isinstance(log, str | PathLike) else list(log)
    pairs = [
        (flag.replace("_", "-"), text)
        for flag, value in (flags or {}).items()
        for text in _values.flag_values(value)
    ]
    return dog.open_logs(logs, None if until is None else _values.time(until), pairs)


def _play(dog: _native.Dog, logs: _native.Replay, tick: int, keeps_pace: bool) -> Iterator[Step]:
    """Between two batches, Python sees Ctrl-C."""
    more: bool | KennelError = True
    while more:
        if dog.tick() != tick:
            raise KennelError("the dog was moved while it was replaying a log")
        steps, doubts, more = dog.play_some(logs, keeps_pace)
        tick = dog.tick()
        for doubt in doubts:
            warn(doubt)
        yield from steps
        if isinstance(more, KennelError):
            raise more


def replay(
    log: Path | Sequence[Path],
    *,
    until: Time | None = None,
    flags: LogFlags | None = None,
    **options: Any,
) -> list[Step]:
    """The steps of a fresh `Dog(**options)` for a log, ready for `pandas.DataFrame`."""
    return Dog(**options).replay(log, until=until, flags=flags)
