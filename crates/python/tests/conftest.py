import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from kennel_dog import Step


@pytest.fixture
def command(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., list[Step]]:
    """Runs the binary that KENNEL names in a scratch folder, and gives the steps of its trace."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments: str | Path) -> list[Step]:
        call = [os.environ.get("KENNEL", "kennel"), *arguments, "--format", "json"]
        lines = subprocess.run(call, check=True, stdout=subprocess.PIPE).stdout.splitlines()
        return [it for it in map(json.loads, lines) if it["type"] not in ("start", "end")]

    return run
