"""Strands Agents: GenAI spans whose content is in span events, in Bedrock's shape."""

from collections.abc import Sequence

from ingest.dialects import genai, genai_events
from ingest.dialects.chat import bedrock_text, items_of
from ingest.dialects.fields import first, is_cut_json, shown
from ingest.dialects.reading import Frame, Item, ModelReading, Reading, Result, ToolReading
from ingest.dialects.wrappers import arguments_of
from ingest.records import Attributes, LogRecord, Span


def recognises(span: Span) -> bool:
    attributes = span.attributes
    return "gen_ai.event.start_time" in attributes and "gen_ai.operation.name" in attributes


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    if span.attributes["gen_ai.operation.name"] == "execute_tool":
        return _read_tool(span, genai_events.with_details(span, logs))
    reading = genai.read(span, logs)
    if isinstance(reading, Frame) and reading.is_agent and reading.answered is None:
        reading.answered = span.last_event("gen_ai.choice").get("message")
    elif isinstance(reading, ModelReading) and isinstance(reading.history, str):
        reading.history = _unwrapped(reading.history)
    elif isinstance(reading, ModelReading):
        _drop_cut_messages(reading, span)
    return reading


def _drop_cut_messages(reading: ModelReading, span: Span) -> None:
    """Each event's message is a JSON list of blocks, and what is left of a cut one would pass for prose."""
    for event in span.events:
        blocks = first(event.attributes, "content", "message")
        if isinstance(blocks, str) and is_cut_json(blocks):
            if event.name == genai_events.CHOICE:
                reading.output, reading.cut = None, True
            else:
                reading.history = blocks


def _unwrapped(messages: str) -> str | list[Item]:
    """With the newer conventions, the results in a history keep Bedrock's blocks."""
    items = items_of(messages, "user")
    for item in items or ():
        if isinstance(item, Result):
            item.response = bedrock_text(item.response)
    return items or messages


def _read_tool(span: Span, attributes: Attributes) -> ToolReading:
    # Despite its name, the tool message of a tool span holds the arguments.
    arguments = first(attributes, "gen_ai.tool.call.arguments") or span.last_event("gen_ai.tool.message").get("content")
    response = first(attributes, "gen_ai.tool.call.result") or span.last_event("gen_ai.choice").get("message")
    reading = genai.tool_reading(
        span,
        attributes.get("gen_ai.tool.name"),
        attributes.get("gen_ai.tool.call.id"),
        arguments_of(arguments),
        bedrock_text(shown(response)),
    )
    reading.result.errored |= attributes.get("gen_ai.tool.status") == "error"
    return reading
