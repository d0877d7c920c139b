"""OTLP's messages, declared so that one bad record cannot fail its neighbours.

Text, records and nested values are all declared as bytes. The parser then neither checks UTF-8 nor descends,
and the caller opens each piece by itself.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto

# Field numbers are those of opentelemetry-proto. Traces and logs share the three outer messages.
_MESSAGES = {
    "Request": {1: "groups Group[]"},
    "Group": {1: "resource bytes", 2: "scopes Scoped[]", 3: "schema_url bytes"},
    "Scoped": {1: "scope bytes", 2: "records bytes[]", 3: "schema_url bytes"},
    "Scope": {1: "name bytes", 3: "attributes Pair[]"},
    "Pairs": {1: "pairs Pair[]"},  # a Resource or a KeyValueList
    "Items": {1: "items Value[]"},
    "Pair": {1: "key bytes", 2: "value Value"},
    "Value": {
        1: "text bytes",
        2: "flag bool",
        3: "whole int64",
        4: "real double",
        5: "items bytes",
        6: "pairs bytes",
        7: "binary bytes",
    },
    "Span": {
        1: "trace_id bytes",
        2: "span_id bytes",
        4: "parent_id bytes",
        5: "name bytes",
        7: "start_ns fixed64",
        8: "end_ns fixed64",
        9: "attributes Pair[]",
        10: "dropped_attributes uint32",
        11: "events Event[]",
        12: "dropped_events uint32",
        13: "links Link[]",
        15: "status Status",
        16: "flags fixed32",
    },
    "Event": {1: "time_ns fixed64", 2: "name bytes", 3: "attributes Pair[]", 4: "dropped_attributes uint32"},
    "Link": {4: "attributes Pair[]"},
    "Status": {2: "message bytes", 3: "code int32"},
    "Log": {
        1: "time_ns fixed64",
        5: "body Value",
        6: "attributes Pair[]",
        9: "trace_id bytes",
        10: "span_id bytes",
        11: "observed_ns fixed64",
        12: "event_name bytes",
    },
}


def _build_pool() -> descriptor_pool.DescriptorPool:
    file = descriptor_pb2.FileDescriptorProto(name="wire.proto", package="otlp", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, declaration in fields.items():
            field_name, kind = declaration.removesuffix("[]").split()
            label = _Field.LABEL_REPEATED if declaration.endswith("[]") else _Field.LABEL_OPTIONAL
            field = message.field.add(name=field_name, number=number, label=label)
            if kind in _MESSAGES:
                field.type, field.type_name = _Field.TYPE_MESSAGE, f".otlp.{kind}"
            else:
                field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
        if name == "Value":
            message.oneof_decl.add(name="kind")
            for field in message.field:
                field.oneof_index = 0
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


_POOL = _build_pool()


def _message_class(name: str) -> Any:
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(f"otlp.{name}"))


Request = _message_class("Request")
Scope = _message_class("Scope")
Pairs = _message_class("Pairs")
Items = _message_class("Items")
Span = _message_class("Span")
Log = _message_class("Log")
