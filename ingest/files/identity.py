"""Ids for runs that arrive without spans. They derive from content, so reading a file again adds nothing."""

from hashlib import sha256
from typing import Any

import msgspec


def derived_id(size: int, *content: Any) -> bytes:
    return sha256(msgspec.json.encode(content, order="sorted")).digest()[:size]
