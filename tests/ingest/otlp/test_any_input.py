"""No input makes a decoder raise anything but BadBody, and every accepted record can be read and shown."""

import json
from contextlib import suppress

import msgspec
from google.protobuf.json_format import MessageToDict
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from ingest.otlp.decode import decode
from ingest.otlp.errors import BadBody
from ingest.otlp.json_body import to_protobuf
from ingest.otlp.split import split
from ingest.records import Origin
from tests.support.mutations import damaged_bytes, damaged_json, seeded
from tests.support.otlp_bodies import any_value, logs_body, pairs, span, traces_body

VALUES = {"text": "é", "rows": [1, 0.5, {"ok": True, "raw": b"\0"}]}
FIELDS = {"events": [{"name": "e"}], "status": {"code": 2}, "flags": 1, "start_time_unix_nano": 5}
TRACES = traces_body(span(1, 1, VALUES, dropped_events_count=1, **FIELDS), span(2, 2))
LOGS = logs_body({"body": any_value(VALUES), "attributes": pairs({"event.name": "codex.x", "conversation.id": "c"})})
DOCUMENT = MessageToDict(ExportTraceServiceRequest.FromString(TRACES))


def assert_parts_read_back(body, signal):
    for part in split(body, signal).parts:
        records = decode(part.body, signal, Origin())
        assert [record.trace_id for record in records] == [part.trace_id.hex()] * part.count
        for record in records:
            assert msgspec.json.decode(msgspec.json.encode(record.attributes)) == record.attributes


@seeded
@given(damaged_bytes(TRACES) | damaged_bytes(LOGS) | st.binary(), st.sampled_from(["traces", "logs"]))
def test_protobuf(body, signal):
    msgspec.json.encode(decode(body, signal, Origin()))
    with suppress(BadBody):
        assert_parts_read_back(body, signal)


@seeded
@given(damaged_json(DOCUMENT).map(json.dumps).map(str.encode) | damaged_bytes(json.dumps(DOCUMENT).encode()))
def test_json(text):
    try:
        body = to_protobuf(text, "traces")
    except BadBody as error:
        assert str(error).encode()
    else:
        assert_parts_read_back(body, "traces")
