import json

import pytest
from opentelemetry.sdk.trace import TracerProvider

from receipts.client import ExtractionError, extract

APPS = {"total": 900, "owner": None, "errors": [], "apps": [{"name": f"app-{n}", "up": n < 2} for n in range(900)]}


def test_fields_are_kept_and_both_sizes_recorded():
    response = json.dumps(APPS)
    fields = {"total": ("total", int), "up": ("$.apps[?@.up == true].name", list[str]), "errors": "errors[*].text"}
    with TracerProvider().get_tracer("test").start_as_current_span("tool") as span:
        kept = extract(response, fields)
    assert kept == {"total": 900, "up": ["app-0", "app-1"], "errors": []}
    assert dict(span.attributes) == {
        "receipts.extract.raw_bytes": len(response),
        "receipts.extract.kept_bytes": len(json.dumps(kept, separators=(",", ":"))),
    }


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("count", "there is no count"),
        ("programs[*].name", "there is no programs"),
        ("apps[*].title", "there is no apps"),
        ("total[*]", "there is no total"),
        ("owner", "owner is null"),
        (("total", str), "Expected `str`, got `int`"),
    ],
)
def test_a_missing_field_is_an_error(field, message):
    with pytest.raises(ExtractionError, match=f"wanted: {message}"):
        extract(APPS, {"wanted": field})


def test_null_may_be_allowed():
    assert extract(APPS, {"owner": ("owner", str | None)}) == {"owner": None}


def test_a_cut_response_is_an_error():
    with pytest.raises(ExtractionError, match="not JSON"):
        extract(json.dumps(APPS)[:500], {"total": "total"})
