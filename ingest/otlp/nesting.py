"""How deeply the lists and maps of one value may nest."""

import os

DEFAULT = 64
# OTLP JSON spends four levels on one level of a map, and Python stops near a thousand.
HIGHEST = 128


def _configured() -> int:
    text = os.environ.get("RECEIPTS_MAX_NESTING", "").strip() or str(DEFAULT)
    if not (text.isdecimal() and 1 <= int(text) <= HIGHEST):
        raise SystemExit(f"RECEIPTS_MAX_NESTING must be a whole number from 1 to {HIGHEST}, not {text!r}.")
    return int(text)


MAX_NESTING = _configured()
TOO_DEEP = f"values nest more than {MAX_NESTING} levels deep (RECEIPTS_MAX_NESTING)"
