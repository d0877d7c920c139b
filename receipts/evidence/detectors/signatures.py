"""Tells when two calls ask for the same thing."""

import msgspec

from receipts.evidence.run import Call


def signature(call: Call) -> tuple[str, bytes] | None:
    """Equal for the same tool and arguments, in any order of keys. None when the arguments are not known."""
    if call.parameters is None:
        return None
    try:
        return call.tool, msgspec.json.encode(call.parameters, order="sorted")
    except (ValueError, TypeError, RecursionError):
        return None
