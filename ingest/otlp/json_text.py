"""JSON as Python and JavaScript programs really write it."""

import json
import math
import re
from typing import Any

import msgspec

# Escaped backslashes and whole pairs are matched too, so that their tails are not taken for lone halves.
_SURROGATE_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def parse_json(data: bytes | str) -> Any:
    """Raises json.JSONDecodeError, with the place, or RecursionError.

    Bad UTF-8 and lone surrogates become U+FFFD. NaN and numbers too large to hold become text.
    """
    try:
        return msgspec.json.decode(data)
    except ValueError:
        text = data if isinstance(data, str) else data.decode("utf-8-sig", errors="replace")
    text = _SURROGATE_ESCAPE.sub(lambda match: match[1] or r"\ufffd", text)
    return json.loads(text, strict=False, parse_constant=str, parse_int=_whole, parse_float=_real)


def _whole(text: str) -> int | str:
    return int(text) if len(text) < 300 else text


def _real(text: str) -> float | str:
    return float(text) if math.isfinite(float(text)) else text
