"""Lets log records stand in for spans, so that one assembly serves both."""

from hashlib import sha256

from ingest.dialects.fields import as_text
from ingest.records import Attributes, LogRecord, Span

UNKNOWN_PARENT = "unknown"


def span_of_log(log: LogRecord, name: str, span_id: str | None, parent_id: str | None, attributes: Attributes) -> Span:
    """With no `span_id`, it gets one made from the record."""
    return Span(
        trace_id=log.trace_id,
        span_id=span_id or sha256(as_text([name, log.time_ns, log.attributes]).encode()).hexdigest()[:16],
        parent_id=parent_id,
        name=name,
        start_ns=log.time_ns,
        end_ns=log.time_ns,
        attributes=log.attributes | attributes,
        resource=log.resource,
        scope=log.scope,
        origin=log.origin,
    )
