"""Writes as a span what did not arrive as one: an imported run, a posted observation."""

from typing import Any

import msgspec

from ingest.otlp import wire
from ingest.records import Attributes, Part

SCOPE = "receipts"


def part_of_span(
    trace_id: bytes, span_id: bytes, name: str, start_ns: int, end_ns: int, attributes: Attributes
) -> Part:
    """Lists and maps are written as JSON text, and attributes that are None are left out."""
    span = wire.Span(
        trace_id=trace_id,
        span_id=span_id,
        name=name.encode(errors="replace"),
        start_ns=_time(start_ns),
        end_ns=_time(end_ns),
        attributes=[
            {"key": key.encode(errors="replace"), "value": _value(value)}
            for key, value in attributes.items()
            if value is not None
        ],
    )
    request = wire.Request()
    scope = wire.Scope(name=SCOPE.encode()).SerializeToString()
    request.groups.add().scopes.add(scope=scope, records=[span.SerializeToString()])
    return Part(trace_id=trace_id, signal="traces", body=request.SerializeToString(), count=1)


def _time(ns: int) -> int:
    return ns if 0 <= ns < 2**64 else 0


def _value(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value.encode(errors="replace")}
    if isinstance(value, bool):
        return {"flag": value}
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return {"whole": value}
    if isinstance(value, float):
        return {"real": value}
    return {"text": msgspec.json.encode(value)}
