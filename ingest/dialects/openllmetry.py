"""OpenLLMetry (Traceloop): its workflow, task and tool spans, and the indexed messages of its older releases.

The model spans of its newer releases are plain GenAI.
"""

from collections.abc import Sequence
from typing import Any

from ingest.dialects import genai
from ingest.dialects.chat import message_items
from ingest.dialects.fields import decoded, first, indexed, map_of, text_of
from ingest.dialects.reading import Frame, Item, ModelReading, Reading, ToolReading
from ingest.dialects.wrappers import keyword_arguments
from ingest.records import Attributes, LogRecord, Span
from receipts.evidence.run import Role

KIND = "traceloop.span.kind"


def recognises(span: Span) -> bool:
    attributes = span.attributes
    if KIND in attributes:
        return attributes.get("gen_ai.operation.name") not in genai.MODEL_OPERATIONS
    if "llm.request.type" in attributes:
        return "gen_ai.input.messages" not in attributes and "gen_ai.output.messages" not in attributes
    return "gen_ai.prompt.0.role" in attributes or "gen_ai.completion.0.role" in attributes


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    kind = attributes.get(KIND)
    if kind == "tool":
        return _read_tool(span)
    if kind is None:
        is_model = attributes.get("llm.request.type", "chat") in ("chat", "completion")
        return _read_model(span, logs) if is_model else Frame()
    is_agent = kind in ("workflow", "agent")
    return Frame(
        is_agent=is_agent,
        agent=text_of(first(attributes, "gen_ai.agent.name", "traceloop.entity.name")) if is_agent else None,
        label=text_of(attributes.get("traceloop.workflow.name")),
        asked=attributes.get("traceloop.entity.input"),
        answered=attributes.get("traceloop.entity.output"),
    )


def _read_tool(span: Span) -> ToolReading:
    attributes = span.attributes
    arguments = keyword_arguments(first(attributes, "traceloop.entity.input", "gen_ai.tool.call.arguments"))
    call_id = first(attributes, "gen_ai.tool.call.id", "traceloop.association.properties.lc_tool_call_id")
    if isinstance(arguments, dict) and "input_str" in arguments:
        call_id = call_id or map_of(arguments.get("kwargs")).get("tool_call_id")
        arguments = first(arguments, "inputs", "input_str")
    response = first(attributes, "traceloop.entity.output", "gen_ai.tool.call.result")
    if (envelope := map_of(response)).keys() == {"output", "kwargs"}:
        response = envelope["output"]
    name = first(attributes, "gen_ai.tool.name", "traceloop.entity.name") or span.name
    reading = genai.tool_reading(span, name, call_id, arguments, response)
    reading.result.errored |= attributes.get("gen_ai.task.status") == "failure"
    if reading.result.cut:
        reading.result.response = None  # what is left may be all envelope
    return reading


def _read_model(span: Span, logs: Sequence[LogRecord]) -> ModelReading:
    attributes = span.attributes
    reading = genai.read_model(span, attributes, logs)
    completions = indexed(attributes, "gen_ai.completion.")[:1]
    if completions:
        reading.generation.finish_reason = text_of(completions[0].get("finish_reason"))
        reading.output = _items(completions, "assistant")
    reading.history = _items(indexed(attributes, "gen_ai.prompt."), "user") or reading.history
    if not span.dropped:
        reading.tools = indexed(attributes, "llm.request.functions.") or reading.tools
    return reading


def _items(messages: list[Attributes], role: Role) -> list[Item]:
    return [
        item
        for message in messages
        for item in message_items(
            message | {"content": _content(message), "tool_calls": indexed(message, "tool_calls.")}, role
        )
    ]


def _content(message: Attributes) -> Any:
    content = message.get("content")
    if content in ('""', "null"):
        return ""
    is_blocks = isinstance(content, str) and content.startswith('[{"') and message.get("role") != "tool"
    return decoded(content) if is_blocks and '"type"' in str(content) else content
