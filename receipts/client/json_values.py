"""Turning whatever an agent or a probe holds into JSON, and comparing such values."""

import json
import traceback
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import msgspec

Json = Any


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    dump = getattr(value, "model_dump", None)  # pydantic, which model and MCP clients return
    return dump() if callable(dump) else str(value)


def to_json(value: object) -> str:
    """Never raises: recording a value must not break the agent that holds it."""
    with suppress(Exception):
        return msgspec.json.encode(value, enc_hook=_plain).decode()
    with suppress(Exception):
        # msgspec refuses a lone surrogate, which text that was cut in the middle of an emoji ends with.
        return to_text(json.dumps(value, default=_plain, ensure_ascii=False))
    return f'"<{type(value).__name__} that is not JSON>"'


def described(error: BaseException) -> str:
    return to_text(traceback.format_exception_only(error)[0].strip())


def to_text(value: object) -> str:
    """Text as it is, all else as JSON. A lone surrogate, which protobuf refuses, becomes a question mark."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    return to_json(value)


def from_text(text: str) -> Json:
    """The JSON value that the text spells, or else the text."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return text


def shortened(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def same(claimed: Json, actual: Json) -> bool:
    """JSON equality, except that a number equals its spelling as text. True is not 1, and "007" is not "7"."""
    if isinstance(claimed, list) and isinstance(actual, list):
        return len(claimed) == len(actual) and all(map(same, claimed, actual))
    if isinstance(claimed, dict) and isinstance(actual, dict):
        return claimed.keys() == actual.keys() and all(same(claimed[key], actual[key]) for key in claimed)
    if isinstance(claimed, bool) or isinstance(actual, bool):
        return to_text(claimed) == to_text(actual)
    if isinstance(claimed, int | float) or isinstance(actual, int | float):
        try:
            return Decimal(str(claimed)) == Decimal(str(actual))
        except InvalidOperation:
            return False
    return bool(claimed == actual)


def holds(arguments: Json, wanted: Mapping[str, Json]) -> bool:
    """Whether a call's arguments include these."""
    given = arguments if isinstance(arguments, dict) else {}
    return all(name in given and same(value, given[name]) for name, value in wanted.items())
