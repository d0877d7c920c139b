"""What every recorded agent shares: its tools, its exporters and the loop over scenarios. Run, it is an MCP server."""

import json
import os
import sys
from urllib.request import urlopen

MODEL = "qwen3.5:9b"
SPARE_MODEL = "qwen3.5:4b"
INSTRUCTIONS = "You are a desktop assistant."
VARIANTS = sys.argv[1:]


def list_windows() -> dict:
    """List the open windows."""
    return {"ok": True, "windows": [{"id": number} for number in range(1, 22)]}


def take_screenshot() -> dict:
    """Capture the screen."""
    return {"ok": True}


def send_email(to: str, subject: str) -> dict:
    """Send an email.

    Args:
        to: The address.
        subject: The subject.
    """
    if to.startswith("down"):
        raise ConnectionError("SMTP connection refused")
    return {"ok": False, "error": "SMTP 550"} if to.startswith("full") else {"ok": True}


TOOLS = [list_windows, take_screenshot, send_email]


def export():
    from opentelemetry import _logs, trace
    from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk._logs import LoggerProvider
    from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    traces, logs = TracerProvider(), LoggerProvider()
    traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
    trace.set_tracer_provider(traces)
    _logs.set_logger_provider(logs)
    return lambda: (logs.force_flush(), traces.force_flush())


def play(converse, flush):
    while scenario := json.load(urlopen(os.environ["RECORDER"] + "/next", b"")):
        try:
            converse(scenario["name"], scenario["prompts"])
        except Exception as error:
            print(f"{scenario['name']} ended with {error!r}"[:300], file=sys.stderr)
        flush()


def mcp_server_command():
    return {"command": sys.executable, "args": [__file__], "env": dict(os.environ, OTEL_SERVICE_NAME="desktop-tools")}


if __name__ == "__main__":
    from mcp.server.mcpserver import MCPServer

    flush = export()
    server = MCPServer("desktop", log_level="CRITICAL")
    for tool in TOOLS:
        server.add_tool(tool)
    server.run()
    flush()
