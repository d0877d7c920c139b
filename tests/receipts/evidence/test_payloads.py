import pytest

from receipts.evidence.payloads import parse_payload

DATA = [{"id": "0012", "name": "O'Neil", "paid": True, "total": 1.5, "note": None}]


@pytest.mark.parametrize(
    "text",
    [
        '[{"id": "0012", "name": "O\'Neil", "paid": true, "total": 1.5, "note": null}]',
        "[{'id': '0012', 'name': \"O'Neil\", 'paid': True, 'total': Decimal(1.5), 'note': nan}]",
        "[Row(id='0012', name=\"O'Neil\", paid=True, total=1.5, note=None)]",
        "- id: 0012\n  name: O'Neil\n  paid: true\n  total: 1.5\n  note:\n",
    ],
)
def test_every_format_gives_the_same_data(text):
    assert parse_payload(text) == DATA


def test_json_lines():
    assert parse_payload('{"a": 1}\r\n{"a": 2}\r\n') == [{"a": 1}, {"a": 2}]


def test_words_inside_a_repr_string_stay_as_they_are():
    assert parse_payload("{'say': 'None is True'}") == {"say": "None is True"}


@pytest.mark.parametrize(
    "text",
    ["", "Sent.", "Error: no such user", "INFO: a\nINFO: b", '{"a": [1, ', "[open('x') for _ in 'a']", "[" * 100_000],
    ids=range(7),
)
def test_anything_else_is_plain_text(text):
    assert parse_payload(text) is None


def test_yaml_aliases_do_not_multiply():
    assert parse_payload("a: &a [1, 2]\nb: [*a, *a]\n") == {"a": [1, 2], "b": [None, None]}
