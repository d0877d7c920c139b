"""GenAI content that travels beside a span's attributes: in its events, or in log records that point to it."""

from collections.abc import Iterator, Sequence
from typing import Any

from ingest.dialects.chat import items_in, message_items
from ingest.dialects.fields import decoded, list_of, map_of
from ingest.dialects.log_spans import UNKNOWN_PARENT, span_of_log
from ingest.dialects.reading import Item
from ingest.records import Attributes, LogRecord, Span

DETAILS = "gen_ai.client.inference.operation.details"
WHOLE_CONTENT = (DETAILS, "gen_ai.content.prompt", "gen_ai.content.completion")
CHOICE = "gen_ai.choice"
ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
LOG_NAMES = frozenset({DETAILS, CHOICE, *ROLES})


def with_details(span: Span, logs: Sequence[LogRecord]) -> Attributes:
    """The span's attributes, completed from the events that repeat or replace them."""
    details: Attributes = {}
    for event in span.events:
        if event.name in WHOLE_CONTENT:
            details |= event.attributes
    attributes = details | span.attributes
    for log in logs:
        if log.name == DETAILS:
            # Nested values are whole where the span's JSON copy may have been cut.
            content = map_of(log.body) | log.attributes
            attributes = content | attributes | {k: v for k, v in content.items() if k.endswith(".messages") and v}
    return attributes


def conversation(span: Span, logs: Sequence[LogRecord]) -> tuple[list[Item] | None, list[Item] | None]:
    """The history and the output, from one event for each message."""
    history: list[Item] = []
    output = None
    for name, body in _message_events(span, logs):
        if name in ROLES:
            history += message_items({**body, "role": ROLES[name]}, "user")
        elif name == CHOICE and output is None:
            message = decoded(body.get("message", body))
            if isinstance(message, dict):
                output = message_items({"tool_calls": body.get("tool_calls"), **message}, "assistant")
            else:
                output = items_in(message, "assistant")
    return history or None, output


def _message_events(span: Span, logs: Sequence[LogRecord]) -> Iterator[tuple[str, dict[str, Any]]]:
    messages = [(log.name, map_of(log.body)) for log in logs if log.name in LOG_NAMES]
    for name, body in messages:
        # Gemini's content is a whole message.
        content = body.get("content")
        yield name, content if isinstance(content, dict) and "parts" in content else body
    if messages:
        return
    for event in span.events:
        body = map_of(event.attributes.get("gen_ai.event.content")) or event.attributes
        # An event's attributes are flat, so a list of content blocks comes as JSON.
        blocks = [block for block in list_of(body.get("content")) if isinstance(block, dict)]
        is_content = blocks and (event.name != "gen_ai.tool.message" or "toolResult" in blocks[0])
        yield event.name, {**body, "content": blocks} if is_content else body
    for entry in list_of(span.attributes.get("events")):
        if isinstance(entry, dict) and isinstance(entry.get("event.name"), str):
            yield entry["event.name"], entry


def stand_in_spans(logs: list[LogRecord]) -> list[Span]:
    """A model span for the records that point to one, used until the span itself arrives."""
    by_span: dict[str, list[LogRecord]] = {}
    for log in logs:
        if log.span_id and log.name in LOG_NAMES:
            by_span.setdefault(log.span_id, []).append(log)
    return [
        span_of_log(its[0], "chat", span_id, UNKNOWN_PARENT, {"gen_ai.operation.name": "chat"})
        for span_id, its in by_span.items()
    ]
