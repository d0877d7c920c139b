from contextlib import nullcontext

import pytest

from receipts.client.probes import AllowList, CouldNotCheck, parse_probe
from receipts.client.probes.allow_list import require_host


@pytest.mark.parametrize(
    ("entry", "host", "port", "allowed"),
    [
        ("Example.com", "example.COM", 443, True),
        ("example.com", "example.com", 8080, False),
        ("example.com:*", "example.com", 8080, True),
        ("example.com", "a.example.com", 80, False),
        ("*.example.com", "a.b.example.com", 80, True),
        ("*.example.com", "badexample.com", 80, False),
        ("[::1]:81", "::1", 81, True),
    ],
)
def test_hosts(entry, host, port, allowed):
    with nullcontext() if allowed else pytest.raises(CouldNotCheck):
        require_host(AllowList(hosts=[entry]), host, port)


@pytest.mark.parametrize(
    "fields",
    [
        {"hosts": ["https://example.com"]},
        {"hosts": ["*"]},
        {"folders": "/srv"},
        {"folders": [""]},
        {"commands": {"a": "ls -l"}},
        {"commands": {"a": ["{program}"]}},
        {"commands": {"a": ["/bin/bash", "-lc", "{script}"]}},
        {"commands": {"a": ["ssh", "box", "cat", "{path}"]}},
        {"timeout": 0},
    ],
)
def test_mistakes(fields):
    with pytest.raises((ValueError, TypeError)):
        AllowList(**fields)


def test_a_script_may_take_a_value_as_an_argument():
    words = ["sh", "-c", 'ls "$1" | wc -l', "sh", "{folder}"]
    assert AllowList(commands={"count": words}).commands["count"] == words


def test_secrets_stay_out_of_logs():
    assert "hunter2" not in repr(AllowList(databases={"shop": "password=hunter2"}))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"probe": "ping"}, "must be one of http_endpoint"),
        ({"probe": "file"}, "missing required field `path`"),
        ({"probe": "file", "path": "a", "exist": True}, "no field 'exist'; it has path, exists"),
        ({"probe": "http_endpoint", "url": "ftp://example.com"}, "must start with http"),
        ({"probe": "api_json", "url": "http://example.com", "field": "$["}, "not a JSONPath"),
        ({"probe": "git_claim", "commit": "main", "date": "01/02/2026"}, "YYYY-MM-DD"),
    ],
)
def test_a_faulty_probe_is_named(fields, message):
    with pytest.raises(ValueError, match=message):
        parse_probe(fields)
