"""Claude Code's spans, which hold its tool calls but not its answers. Written from its documentation."""

from collections.abc import Sequence

from ingest.dialects import genai
from ingest.dialects.claude_code import PREFIX, generation_of
from ingest.dialects.fields import first, flag_of, text_of
from ingest.dialects.reading import Frame, ModelReading, Reading, Result, ToolReading
from ingest.dialects.status import has_failed
from ingest.records import LogRecord, Span


def recognises(span: Span) -> bool:
    return span.name.startswith(PREFIX)


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    kind = span.name.removeprefix(PREFIX)
    failed = has_failed(span) or flag_of(attributes.get("success")) is False
    if kind == "llm_request":
        return ModelReading(generation=generation_of(span, failed))
    if kind == "tool":
        output = next((event.attributes for event in span.events if event.name == "tool.output"), {})
        arguments = {key: text_of(attributes[key]) for key in ("full_command", "file_path") if key in attributes}
        response = first(output, "output", "content")
        return genai.tool_reading(
            span, attributes.get("tool_name"), attributes.get("tool_use_id"), arguments or None, response
        )
    # The tool span's own status is always unset, and these two children hold the outcome.
    if kind == "tool.execution":
        return ToolReading(tool=None, result=Result(errored=failed), error=text_of(attributes.get("error")))
    if kind == "tool.blocked_on_user" and attributes.get("decision") == "reject":
        return ToolReading(tool=None, result=Result(errored=True), error="Permission denied by the user")
    return Frame(is_agent=kind == "interaction", label="claude-code", asked=attributes.get("user_prompt"))
