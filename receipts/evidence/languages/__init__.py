"""The words of each language, one TOML file apiece in this folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def language_files() -> dict[str, dict[str, Any]]:
    """Every language file as it is written, by language code."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}
