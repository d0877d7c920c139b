"""Handing a model the few fields that it needs, instead of a response that fills its window."""

from collections.abc import Mapping
from typing import Any

import msgspec
from opentelemetry import trace

from .json_paths import MissingField, look_up
from .json_values import Json, to_json, to_text


class ExtractionError(ValueError):
    """The response lacks a field, or has it with another type."""


def extract(response: object, fields: Mapping[str, str | tuple[str, Any]]) -> dict[str, Json]:
    """The named fields of a JSON response. Each is a JSONPath, or a JSONPath and the type that it must have.

    Both sizes are recorded on the current span.
    """
    raw = to_text(response).encode()
    span = trace.get_current_span()
    span.set_attribute("receipts.extract.raw_bytes", len(raw))
    try:
        document = msgspec.json.decode(raw.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ExtractionError(f"The response is not JSON: {error}") from None

    kept, problems = {}, []
    for name, field in fields.items():
        path, wanted = (field, Any) if isinstance(field, str) else field
        try:
            value = look_up(path, document)
            if value is None and wanted is Any:
                raise MissingField(f"{path} is null")
            kept[name] = msgspec.convert(value, wanted)
        except (MissingField, msgspec.ValidationError) as error:
            problems.append(f"{name}: {error}")
    if problems:
        raise ExtractionError("; ".join(problems))
    span.set_attribute("receipts.extract.kept_bytes", len(to_json(kept).encode()))
    return kept
