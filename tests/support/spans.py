"""Spans and log records written by hand, for emitters and attributes that no recording holds."""

import json

from ingest.assembly import assemble
from ingest.otlp.decode import decode
from ingest.records import Origin, Span
from tests.support.otlp_bodies import logs_body, pairs

SECOND = 10**9
START = 1_780_000_000 * SECOND


def span(number, name, attributes=None, parent=1, trace=1, **fields):
    """Span 1 is the root. The others follow each other by their numbers. Lists and maps become JSON."""
    values = {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in (attributes or {}).items()}
    defaults = {
        "trace_id": f"{trace:032x}",
        "span_id": f"{number:016x}",
        "parent_id": None if number == 1 else f"{parent:016x}",
        "start_ns": START + number * SECOND,
        "end_ns": START + (100 if number == 1 else number) * SECOND + SECOND // 2,
        "resource": {},
        "scope": "tests",
        "origin": Origin(),
    }
    return Span(name=name, attributes=values, **defaults | fields)


def words(role, text):
    return [{"role": role, "parts": [{"type": "text", "content": text}]}]


def agent(attributes=None, **fields):
    return span(1, "invoke_agent", {"gen_ai.operation.name": "invoke_agent"} | (attributes or {}), **fields)


def answer(number, text, attributes=None, **fields):
    messages = {"gen_ai.input.messages": words("user", "Go on."), "gen_ai.output.messages": words("assistant", text)}
    return span(number, "chat", {"gen_ai.operation.name": "chat"} | messages | (attributes or {}), **fields)


def tool(number, name, result, attributes=None, **fields):
    execution = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.call.result": result}
    return span(number, f"execute_tool {name}", execution | (attributes or {}), **fields)


def logs(*events):
    """Records outside any trace, a second apart. Each event is its attributes."""
    sent = [{"time_unix_nano": START + at * SECOND, "attributes": pairs(event)} for at, event in enumerate(events)]
    return decode(logs_body(*sent), "logs", Origin())


def run_from(*records):
    [run] = assemble(records)
    return run
