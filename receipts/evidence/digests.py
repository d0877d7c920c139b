"""Hashes of data. They are stored and exported, so they must not change."""

from hashlib import sha256

import msgspec


def digest_of(value: object) -> str:
    """Of the compact JSON with sorted keys, so that layout and the order of keys do not matter."""
    return sha256(msgspec.json.encode(value, order="sorted")).hexdigest()


def short_hash(value: object) -> str:
    return digest_of(value)[:12]
