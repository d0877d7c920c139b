"""Why a span failed."""

from ingest.dialects.fields import text_of
from ingest.records import Span

LONGEST_ERROR = 2000


def has_failed(span: Span) -> bool:
    return span.errored or bool(span.attributes.get("error.type"))


def error_of(span: Span) -> str | None:
    if not has_failed(span):
        return None
    message = span.last_event("exception").get("exception.message")
    if not message or not isinstance(message, str):
        message = span.status_message.partition("Traceback (most recent call last)")[0]
    return message.strip()[:LONGEST_ERROR] or error_type_of(span)


def error_type_of(span: Span) -> str | None:
    if not has_failed(span):
        return None
    name = text_of(span.attributes.get("error.type"))
    return name if name and name != "_OTHER" else text_of(span.last_event("exception").get("exception.type"))
