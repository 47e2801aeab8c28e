import json
import sys
import warnings


class KennelError(ValueError):
    """Bad input. The message is the one that the command prints, and the dog is as it was."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    hint: str | None = None


class KennelWarning(UserWarning):
    """A log or an event can be played, but may not mean what its author thinks."""


def warn(text: str) -> None:
    """Warns at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text.removeprefix("warning: "), KennelWarning, stacklevel=level)


def from_json(text: str) -> KennelError:
    """The native module calls this."""
    parts = json.loads(text)
    error = KennelError(parts.pop("text"))
    vars(error).update(parts)
    return error
