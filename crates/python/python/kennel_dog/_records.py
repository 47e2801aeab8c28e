"""At run time, each of these is a plain dict. Type checkers read the generated `_records.pyi`."""

from typing import Any

Action = State = Step = Weight = dict[str, Any]
