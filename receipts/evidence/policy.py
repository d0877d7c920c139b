"""Everything besides the run that a verdict depends on."""

from functools import cached_property
from hashlib import sha256

import msgspec
from msgspec import Struct


class Policy(Struct, kw_only=True, dict=True, forbid_unknown_fields=True, omit_defaults=True):
    windows: dict[str, int] = {}  # tokens, by model
    payload_share: float = 0.25
    separate_observer_key: bool = False

    @cached_property
    def version(self) -> str:
        return sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:12]
