"""Small OTLP bodies, built with the stock protobuf classes."""

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def any_value(value):
    if isinstance(value, dict):
        return {"kvlist_value": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"array_value": {"values": [any_value(item) for item in value]}}
    kinds = {str: "string", bool: "bool", int: "int", float: "double", bytes: "bytes"}
    return {f"{kinds[type(value)]}_value": value}


def span(trace=1, number=1, attributes=None, **fields):
    ids = {"trace_id": trace.to_bytes(16), "span_id": number.to_bytes(8), "name": f"span {number}"}
    return ids | {"attributes": pairs(attributes or {})} | fields


def traces_body(*spans, service="shop"):
    scoped = {"scope": {"name": "tests"}, "spans": spans}
    group = {"resource": {"attributes": pairs({"service.name": service})}, "scope_spans": [scoped]}
    return ExportTraceServiceRequest(resource_spans=[group]).SerializeToString()


def logs_body(*records):
    return ExportLogsServiceRequest(resource_logs=[{"scope_logs": [{"log_records": records}]}]).SerializeToString()
