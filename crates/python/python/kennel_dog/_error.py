import json


class KennelError(ValueError):
    """Bad input. The message is the one that the command prints, and the dog is as it was."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    hint: str | None = None


class KennelWarning(UserWarning):
    """A log can be played, but may not mean what its author thinks."""


def from_json(text: str) -> KennelError:
    """The native module calls this."""
    parts = json.loads(text)
    error = KennelError(parts.pop("text"))
    vars(error).update(parts)
    return error
