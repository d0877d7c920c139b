"""Small agent runs as OTLP, and a way to store and judge them without a server."""

import json
import os
import time

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from ingest.otlp.split import split
from ingest.store import store
from ingest.worker import judge_due

MILLISECOND = 1_000_000


def span(trace_id, parent, name, start_ns, attributes, length_ms=10):
    def value(content):
        if type(content) is int:
            return AnyValue(int_value=content)
        return AnyValue(string_value=content if isinstance(content, str) else json.dumps(content))

    return Span(
        trace_id=trace_id,
        span_id=os.urandom(8),
        parent_span_id=parent.span_id if parent else b"",
        name=name,
        start_time_unix_nano=start_ns,
        end_time_unix_nano=start_ns + length_ms * MILLISECOND,
        attributes=[
            KeyValue(key=key, value=value(content)) for key, content in attributes.items() if content is not None
        ],
    )


def agent_run(
    run_id=None,
    answer="I sent the email.",
    calls=(("send_email", {"to": "ana@example.com"}, {"ok": True}),),
    request="Email ana@example.com the report.",
    model="qwen3.5:9b",
    agent="mailer",
    at=None,
    attributes=None,
    response_ids=(),
):
    """The spans of one run, root last. Each call is (tool, arguments, response)."""
    trace_id = os.urandom(16)
    now = round(at.timestamp() * 1000) * MILLISECOND if at else time.time_ns()
    named = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": agent, "receipts.run.id": run_id}
    root = span(trace_id, None, f"invoke_agent {agent}", now, named | (attributes or {}), 40 * (len(calls) + 1))
    history, spans = [{"role": "user", "parts": [{"type": "text", "content": request}]}], []

    def chat(step, part):
        reply = {"role": "assistant", "parts": [part]}
        generation = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": "ollama",
            "gen_ai.request.model": model,
            "gen_ai.response.id": response_ids[step] if response_ids else None,
            "gen_ai.input.messages": history,
            "gen_ai.output.messages": [reply],
            "gen_ai.usage.input_tokens": len(json.dumps(history)) // 4,
            "gen_ai.usage.output_tokens": 20,
        }
        spans.append(span(trace_id, root, f"chat {model}", now + 40 * step * MILLISECOND, generation))
        history.append(reply)

    for step, (tool, arguments, response) in enumerate(calls):
        call_id = f"call_{step + 1}"
        chat(step, {"type": "tool_call", "id": call_id, "name": tool, "arguments": arguments})
        execution = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": call_id,
            "gen_ai.tool.call.arguments": arguments,
            "gen_ai.tool.call.result": response,
        }
        spans.append(span(trace_id, root, f"execute_tool {tool}", now + (40 * step + 20) * MILLISECOND, execution))
        history.append({"role": "tool", "parts": [{"type": "tool_call_response", "id": call_id, "response": response}]})
    chat(len(calls), {"type": "text", "content": answer})
    return [*spans, root]


def body_of(spans):
    request = ExportTraceServiceRequest()
    request.resource_spans.add().scope_spans.add().spans.extend(spans)
    return request.SerializeToString()


def judge_all():
    while judge_due():
        pass


def send(project, *runs, route="http", key=None):
    """Stores lists of spans as one request, and judges them."""
    store(project, split(body_of([one for run in runs for one in run]), "traces").parts, route, key)
    judge_all()
