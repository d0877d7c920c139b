"""Runs as no well-behaved exporter sends them. Each has an id that says what is odd about it."""

import math

from opentelemetry.proto.common.v1.common_pb2 import AnyValue, ArrayValue, KeyValue, KeyValueList

from tests.support.stored import agent_run, body_of

DECLARED = [
    f"receipts.{name}"
    for name in (
        *("approved_by", "battery", "claims", "context.window", "decision", "interpreted", "mode", "outcome", "patch"),
        *("expected.decision", "expected.target", "expected.tools", "target", "task", "thinking", "tools.hash"),
        *("state.after", "state.before", "state.call", "state.claim", "state.expected", "state.source", "state.stable"),
    )
]
CONVENTIONAL = [
    *("gen_ai.conversation.id", "gen_ai.agent.name", "gen_ai.request.model", "gen_ai.tool.name", "service.version"),
    *("gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens", "gen_ai.tool.call.result", "gen_ai.response.id"),
]
# Protobuf refuses to write these, so they replace a text of the same length afterwards.
_NOT_UTF8 = b"\xff\xfe\xed\xa0\x80\xc3(\0"


def _text(text):
    return AnyValue(string_value=text)


def _nested(depth):
    value = AnyValue(double_value=math.nan)
    for _ in range(depth):
        value = AnyValue(kvlist_value=KeyValueList(values=[KeyValue(key="a\0", value=value)]))
    return value


VALUES = {
    "nul": _text("a\0b"),
    "not UTF-8": _text("BADBYTES"),
    "empty": _text(""),
    "long": _text("".join(chr(0x1F300 + place * 7919 % 700) for place in range(3000))),
    "surrogate": _text(r'{"action": "ask", "missing_field": "\ud800", "\udc00": ["\ud800\u0000"]}'),
    "huge numbers": _text(f'{{"action": "ask", "confidence": {10**400}, "emails": 1e999, "n": NaN}}'),
    "many digits": _text("9" * 5000),
    "deep JSON": _text('{"a":' * 400 + "1" + "}" * 400),
    "list of odd things": _text('[null, 1, [], {"text": 5, "kind": [], "tool": {}}, {"text": "x", "value": [[]]}]'),
    "nan": AnyValue(double_value=math.nan),
    "largest": AnyValue(int_value=2**63 - 1),
    "negative": AnyValue(double_value=-1e308),
    "flag": AnyValue(bool_value=True),
    "bytes": AnyValue(bytes_value=b"\xff\0"),
    "array": AnyValue(array_value=ArrayValue(values=[AnyValue(), AnyValue(double_value=math.inf), _text("\0")])),
    "map": _nested(20),
}
TIMES = {
    "no time": (0, 0),
    "last time": (2**64 - 1, 2**64 - 1),
    "endless": (1, 2**64 - 1),
    "backwards": (1_700_000_000 * 10**9, 1),
}
RUN_IDS = ["a/b/../c", "..", "a\0b", "x" * 5000, "\U0001f9fe" * 200, " ", "a\r\nb", "~2f", "BADBYTES"]


def _with_value(name, value):
    spans = agent_run(name, answer="I sent 3 emails.")
    for span in spans:
        kept = [pair for pair in span.attributes if pair.key not in CONVENTIONAL]
        del span.attributes[:]
        span.attributes.extend([*kept, *(KeyValue(key=key, value=value) for key in (*DECLARED, *CONVENTIONAL))])
    return spans


def _at(name, start, end):
    spans = agent_run(name, attributes={"receipts.state.after": {"emails": 1}})
    for span in spans:
        span.start_time_unix_nano, span.end_time_unix_nano = start, end
    return spans


def _in_a_cycle(name, own_parent):
    spans = agent_run(name)
    spans[-1].parent_span_id = spans[-1 if own_parent else 0].span_id
    return spans


def odd_bodies():
    runs = [
        *(_with_value(name, value) for name, value in VALUES.items()),
        *(_at(name, *times) for name, times in TIMES.items()),
        *map(agent_run, RUN_IDS),
        _in_a_cycle("cycle", own_parent=False),
        _in_a_cycle("own parent", own_parent=True),
    ]
    return [body_of(spans).replace(b"BADBYTES", _NOT_UTF8) for spans in runs]
