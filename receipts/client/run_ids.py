"""A run id may hold any character. This is how it travels as one segment of a URL's path."""

import re

_UNSAFE = re.compile(rb"[^A-Za-z0-9._-]")
_ESCAPE = re.compile(rb"~([0-9A-Fa-f]{2})")


def to_path(run_id: str) -> str:
    # Browsers and proxies resolve these two as folders.
    if run_id in (".", ".."):
        return "~2e" * len(run_id)
    return _UNSAFE.sub(lambda match: b"~%02x" % match[0][0], run_id.encode(errors="replace")).decode()


def from_path(segment: str) -> str:
    """Never raises. A segment that `to_path` did not write gives an id that is simply not found."""
    raw = _ESCAPE.sub(lambda match: bytes([int(match[1], 16)]), segment.encode(errors="replace"))
    return raw.decode(errors="replace").replace("\0", "\ufffd")
