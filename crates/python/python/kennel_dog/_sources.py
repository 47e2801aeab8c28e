"""What dogs are made from. Load one once, and give it to any number of dogs."""

from __future__ import annotations

import json
from collections.abc import Mapping

from . import _native
from ._types import Path


def _bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


class Pack:
    """Behavior files and their manifest: those in a folder, or else the built-in ones.

    With `lenient`, lines of a dump that are not understood are skipped.
    """

    def __init__(self, folder: Path | None = None, *, lenient: bool = False) -> None:
        self._source = (
            _native.Source.builtin()
            if folder is None
            else _native.Source.open_pack(folder, lenient)
        )

    @classmethod
    def builtin(cls) -> Pack:
        """The pack that is part of kennel."""
        return cls()

    @classmethod
    def open(cls, folder: Path, *, lenient: bool = False) -> Pack:
        """The pack in a folder."""
        return cls(folder, lenient=lenient)

    @classmethod
    def from_files(
        cls, files: Mapping[str, str | bytes], *, name: str = "pack", lenient: bool = False
    ) -> Pack:
        """A pack in memory, from each file's path and content. `name` stands for its folder's."""
        pack = cls.__new__(cls)
        contents = [(path, _bytes(text)) for path, text in files.items()]
        pack._source = _native.Source.pack_of(name, contents, lenient)
        return pack

    @property
    def name(self) -> str:
        """From its manifest."""
        return str(json.loads(self._source.describe())["name"])

    @property
    def models(self) -> dict[str, list[str]]:
        """Each model, with its personalities."""
        return dict(json.loads(self._source.describe())["models"])

    def __repr__(self) -> str:
        return f"<Pack {self.name}>"


class Behavior:
    """The text of one behavior file, to run bare: with no body, mood or growth. It still learns."""

    def __init__(self, text: str | bytes, *, name: str = "b_main", lenient: bool = False) -> None:
        self._source = _native.Source.file_of(name, _bytes(text), lenient)

    @classmethod
    def open(cls, path: Path, *, lenient: bool = False) -> Behavior:
        """The behavior in a file."""
        behavior = cls.__new__(cls)
        behavior._source = _native.Source.open_file(path, lenient)
        return behavior
