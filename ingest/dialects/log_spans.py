"""Lets log records stand in for spans, so that one assembly serves both."""

from ingest.records import Attributes, LogRecord, Span

UNKNOWN_PARENT = "unknown"


def span_of_log(log: LogRecord, span_id: str, parent_id: str | None, attributes: Attributes) -> Span:
    return Span(
        trace_id=log.trace_id,
        span_id=span_id,
        parent_id=parent_id,
        name=log.name,
        start_ns=log.time_ns,
        end_ns=log.time_ns,
        attributes=log.attributes | attributes,
        resource=log.resource,
        scope=log.scope,
        origin=log.origin,
    )
