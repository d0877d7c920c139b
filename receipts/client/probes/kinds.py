"""The one list of probes, and reading a probe from plain data."""

from collections.abc import Mapping
from typing import get_args

import msgspec

from ..json_values import Json
from .api_json import ApiJson
from .file import File
from .git_claim import GitClaim
from .http_endpoint import HttpEndpoint
from .network_reachability import NetworkReachability
from .price_check import PriceCheck
from .probe import Probe, name_of
from .shell_command import ShellCommand
from .sql import Sql
from .web_claim import WebClaim

AnyProbe = HttpEndpoint | NetworkReachability | ApiJson | GitClaim | File | Sql | ShellCommand | PriceCheck | WebClaim

KINDS: dict[str, type[Probe]] = {name_of(kind): kind for kind in get_args(AnyProbe)}


def kind_of(name: object) -> type[Probe]:
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError(f"`probe` must be one of {', '.join(KINDS)}")
    return KINDS[name]


def parse_probe(fields: Mapping[str, Json]) -> Probe:
    """A probe from `{"probe": "file", "path": ...}`. Numbers and booleans may be text. Raises `ValueError`."""
    kind = kind_of(fields.get("probe"))
    if unknown := fields.keys() - {"probe", *kind.__struct_fields__}:
        known = ", ".join(kind.__struct_fields__)
        raise ValueError(f"{name_of(kind)} has no field {min(map(str, unknown))!r}; it has {known}")
    try:
        # YAML reads an unquoted day as a date.
        return msgspec.convert(msgspec.to_builtins(dict(fields)), kind, strict=False)
    except (msgspec.ValidationError, TypeError) as error:
        raise ValueError(f"{name_of(kind)}: {error}") from None


def takes_text(kind: type[Probe], field: str) -> bool:
    """Whether a field's value stays text even when it looks like a number, as a commit's hash may."""
    return any(info.name == field and info.type in (str, str | None) for info in msgspec.structs.fields(kind))
