import json

import pytest
from google.protobuf.json_format import MessageToJson
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from ingest.otlp.decode import decode
from ingest.otlp.errors import BadBody
from ingest.otlp.json_body import to_protobuf
from ingest.otlp.split import split
from ingest.records import Origin
from tests.support.otlp_bodies import span, traces_body


def body(*spans):
    ids = {"traceId": "AB" * 16, "spanId": "cd" * 8}
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [ids | one for one in spans]}]}]}).encode()


def read(**fields):
    [record] = decode(to_protobuf(body(fields), "traces"), "traces", Origin())
    return record


def test_hex_ids_unknown_keys_and_nulls():
    record = read(parentSpanId="", later={"x": 1}, status=None)
    assert (record.trace_id, record.span_id, record.parent_id) == ("ab" * 16, "cd" * 8, None)


@pytest.mark.parametrize(
    ("given", "expected"),
    [("1798217020632000001", 1798217020632000001), (5, 5), (1e18, 10**18), (-1, 0), ("1e40", 0), (float("nan"), 0)],
)
def test_times(given, expected):
    assert read(startTimeUnixNano=given).start_ns == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"intValue": "-3"}, -3),
        ({"intValue": 3}, 3),
        ({"intValue": 2**70}, str(2**70)),
        ({"doubleValue": float("nan")}, "NaN"),
        ({"doubleValue": "Infinity"}, "Infinity"),
        ({"stringValue": "cut \ud83d, whole 😀, spelt \\ud83d, \0"}, "cut \ufffd, whole 😀, spelt \\ud83d, \0"),
        ({"bytesValue": "_wA"}, "/wA="),
        ({"arrayValue": {}}, []),
        ({}, None),
    ],
)
def test_values(value, expected):
    assert read(attributes=[{"key": "k", "value": value}]).attributes == {"k": expected}


@pytest.mark.parametrize("snake_case", [False, True])
def test_what_protobufs_own_printer_writes_is_read_too(snake_case):
    original = traces_body(span(1, 2, {"a": [1, 0.5, {"b": True}]}, status={"code": 2}, flags=0x300, kind=3))
    printed = MessageToJson(ExportTraceServiceRequest.FromString(original), preserving_proto_field_name=snake_case)
    converted = to_protobuf(printed.encode(), "traces")
    assert ExportTraceServiceRequest.FromString(converted) == ExportTraceServiceRequest.FromString(original)


def test_a_bad_id_costs_only_its_span():
    result = split(to_protobuf(body({"traceId": "not hex"}, {"spanId": 7}, {}), "traces"), "traces")
    assert (result.rejected, result.parts[0].count) == (2, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{"resourceSpans": [', "not valid JSON.*line 1 column 20"),
        (b"[]", "top level must be an object"),
        (body({}, {"name": 4}), r"resourceSpans\[0\].scopeSpans\[0\].spans\[1\].name must be a string"),
        (b'{"resourceLogs": []}', "/v1/logs"),
        (b"[" * 100_000, "RECEIPTS_MAX_NESTING"),
    ],
    ids=range(5),
)
def test_a_bad_body_names_its_cause(text, cause):
    with pytest.raises(BadBody, match=cause):
        to_protobuf(text, "traces")
