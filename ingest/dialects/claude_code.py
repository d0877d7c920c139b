"""Claude Code's log records, which are its main signal. Written from its documentation."""

from ingest.dialects.event_run import EventRun, event_of, time_ordered
from ingest.dialects.fields import count_of, decoded, first, flag_of, shown, text_of
from ingest.records import Attributes, LogRecord, Span
from receipts.evidence.run import Call, Generation, ModelRef, Run

EVENTS = ("user_prompt", "assistant_response", "api_request", "api_error", "tool_result", "tool_decision")
PREFIX = "claude_code."
WORDS_FIX = "Set OTEL_LOG_USER_PROMPTS=1 and OTEL_LOG_ASSISTANT_RESPONSES=1."
RESULTS_FIX = "Claude Code logs no tool results. Set OTEL_LOG_TOOL_DETAILS=1 to have at least the commands."
LONGEST_RESPONSE = 60_000


def stand_in_name(log: LogRecord) -> str | None:
    event = log.name.removeprefix(PREFIX)
    is_own = "claude_code" in log.scope or "prompt.id" in log.attributes or event != log.name
    return PREFIX + event if event in EVENTS and is_own else None


def recognises(span: Span) -> bool:
    return span.name.startswith(PREFIX) and event_of(span) in EVENTS


def read(spans: list[Span]) -> Run:
    events = EventRun("claude-code", WORDS_FIX)
    for span in time_ordered(spans):
        event, attributes = event_of(span), span.attributes
        if event == "user_prompt":
            events.say(span, "user", attributes.get("prompt"))
        elif event == "assistant_response" and attributes.get("query_source") != "compact":
            events.say(span, "assistant", attributes.get("response"), LONGEST_RESPONSE)
        elif event in ("api_request", "api_error"):
            events.run.generations.append(generation_of(span, errored=event == "api_error"))
        elif event == "tool_result":
            events.add_call(span, _call(attributes), RESULTS_FIX)
        elif event == "tool_decision" and attributes.get("decision") == "reject":
            events.refuse(span, attributes.get("tool_name"), attributes.get("tool_use_id"))
    return events.finished(spans[-1])


def generation_of(span: Span, errored: bool) -> Generation:
    attributes = span.attributes
    fresh, cached = count_of(attributes.get("input_tokens")), count_of(attributes.get("cache_read_tokens"))
    written = count_of(attributes.get("cache_creation_tokens"))
    return Generation(
        span=span.span_id,
        requested=ModelRef(model=text_of(attributes.get("model"))),
        effective=ModelRef(),
        response_id=text_of(attributes.get("request_id")),
        input_tokens=None if fresh is None else fresh + (cached or 0) + (written or 0),
        cached_tokens=cached,
        output_tokens=count_of(attributes.get("output_tokens")),
        errored=errored,
        error=text_of(attributes.get("error")),
    )


def _call(attributes: Attributes) -> Call:
    return Call(
        id=text_of(attributes.get("tool_use_id")) or "",
        tool=text_of(attributes.get("tool_name")) or "unnamed",
        parameters=decoded(shown(first(attributes, "tool_input", "tool_parameters"))),
        response_bytes=count_of(attributes.get("tool_result_size_bytes")),
        errored=flag_of(attributes.get("success")) is False,
        error=text_of(first(attributes, "error", "error_type")),
        error_type=text_of(attributes.get("error_type")),
    )
