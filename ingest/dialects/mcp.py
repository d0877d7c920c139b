"""MCP's client and server spans. A framework's tool span may stand around both."""

from collections.abc import Sequence

from ingest.dialects import genai
from ingest.dialects.reading import Frame, Reading
from ingest.records import LogRecord, Span


def recognises(span: Span) -> bool:
    return "mcp.method.name" in span.attributes


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    if attributes["mcp.method.name"] != "tools/call":
        return Frame()
    name = attributes.get("gen_ai.tool.name") or span.name.partition("tools/call ")[2]
    reading = genai.read_tool(span, attributes | {"gen_ai.tool.name": name})
    reading.tool = reading.tool if name else None
    reading.inner_layer = True
    return reading
