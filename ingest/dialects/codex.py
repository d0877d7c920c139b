"""Codex's log records. They name no turn, so a conversation is one run. Written from its documentation."""

from ingest.dialects.event_run import EventRun, event_of, time_ordered
from ingest.dialects.fields import count_of, flag_of, text_of
from ingest.dialects.wrappers import arguments_of, span_result
from ingest.records import Attributes, LogRecord, Span
from receipts.evidence.run import Call, Generation, ModelRef, Run

EVENTS = ("user_prompt", "agent_response", "sse_event", "tool_result", "tool_decision")
PREFIX = "codex."
WORDS_FIX = "Set log_user_prompt = true and log_agent_responses = true under [otel] in Codex's config.toml."
# Codex is reported to cut a tool's output at 2 KB, and does not say when it has.
LONGEST_OUTPUT = 2000


def stand_in_name(log: LogRecord) -> str | None:
    # The record's own event name is a place in Codex's source.
    name = text_of(log.attributes.get("event.name")) or log.name
    if name == "codex.sse_event" and log.attributes.get("event.kind") != "response.completed":
        return None
    return name if name.startswith(PREFIX) and name.removeprefix(PREFIX) in EVENTS else None


def recognises(span: Span) -> bool:
    return span.name.startswith(PREFIX) and event_of(span) in EVENTS


def read(spans: list[Span]) -> Run:
    events = EventRun("codex", WORDS_FIX)
    for span in time_ordered(spans):
        event, attributes = event_of(span), span.attributes
        if event == "user_prompt":
            events.say(span, "user", attributes.get("prompt"))
        elif event == "agent_response":
            events.say(span, "assistant", attributes.get("response"))
        elif event == "sse_event" and "input_token_count" in attributes:
            events.run.generations.append(_generation(span))
        elif event == "tool_result":
            events.add_call(span, _call(attributes), None)
        elif event == "tool_decision" and attributes.get("decision") in ("denied", "abort"):
            events.refuse(span, attributes.get("tool_name"), attributes.get("call_id"))
    return events.finished(spans[-1])


def _generation(span: Span) -> Generation:
    attributes = span.attributes
    return Generation(
        span=span.span_id,
        requested=ModelRef(model=text_of(attributes.get("model"))),
        effective=ModelRef(),
        input_tokens=count_of(attributes.get("input_token_count")),
        cached_tokens=count_of(attributes.get("cached_token_count")),
        output_tokens=count_of(attributes.get("output_token_count")),
    )


def _call(attributes: Attributes) -> Call:
    result = span_result(attributes.get("output"), flag_of(attributes.get("success")) is False)
    return Call(
        id=text_of(attributes.get("call_id")) or "",
        tool=text_of(attributes.get("tool_name")) or "unnamed",
        parameters=arguments_of(attributes.get("arguments")),
        response=result.response,
        errored=result.errored,
        error=text_of(result.response) if result.errored else None,
        cut=result.cut or len(result.response or "") >= LONGEST_OUTPUT,
    )
