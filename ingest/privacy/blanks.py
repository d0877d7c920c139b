from collections.abc import Iterable

from ingest.otlp import wire
from ingest.records import Span

_REMOTE_PARENT = 0x300


def blank_spans(spans: Iterable[Span]) -> bytes:
    """An export request of spans that keep only their place in the trace. Appended to another, it adds to it."""
    blanks = [
        wire.Span(
            trace_id=bytes.fromhex(span.trace_id),
            span_id=bytes.fromhex(span.span_id),
            parent_id=bytes.fromhex(span.parent_id or ""),
            name=b"erased",
            start_ns=span.start_ns,
            end_ns=span.end_ns,
            flags=_REMOTE_PARENT if span.remote_parent else 0,
        ).SerializeToString()
        for span in spans
    ]
    request = wire.Request()
    request.groups.add().scopes.add(records=blanks)
    return bytes(request.SerializeToString())
