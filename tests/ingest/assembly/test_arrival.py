"""How spans travel changes nothing: their order, their batches, and how often they come."""

import random

import pytest

from ingest.assembly import assemble
from ingest.files.reader import read_path
from ingest.otlp import wire
from ingest.otlp.decode import decode
from ingest.otlp.split import split
from ingest.records import Origin
from receipts.evidence.receipt import FALSE_VERDICTS
from tests.support.exports import FOLDERS, bodies, judged, records, runs, whole


def one_span_requests(body):
    for group in wire.Request.FromString(body).groups:
        for scoped in group.scopes:
            for record in scoped.records:
                request = wire.Request()
                request.groups.add(resource=group.resource).scopes.add(scope=scoped.scope, records=[record])
                yield request.SerializeToString()


def sent_differently(name, chance):
    parts = [part for path in bodies(name) for part in read_path(path)]
    singles = [request for part in parts if part.signal == "traces" for request in one_span_requests(part.body)]
    singles += chance.choices(singles, k=chance.randrange(len(singles)))
    chance.shuffle(singles)
    size = chance.randint(1, len(singles))
    # Protobuf requests join by concatenation.
    requests = [(b"".join(singles[at : at + size]), "traces") for at in range(0, len(singles), size)]
    requests += [(part.body, "logs") for part in parts if part.signal == "logs"] * 2
    chance.shuffle(requests)
    return [
        record
        for body, signal in requests
        for part in split(body, signal).parts
        for record in decode(part.body, signal, Origin())
    ]


@pytest.mark.parametrize("name", FOLDERS)
def test_order_batching_and_repetition_change_no_receipt(name):
    chance, expected = random.Random(name), runs(name)
    for _ in range(3):
        arrived = assemble(sent_differently(name, chance))
        assert arrived == expected
    assert [judged(run) for run in arrived] == [judged(run) for run in expected]


@pytest.mark.parametrize("name", whole("honest", "parallel", "subagent_honest", "handoff", "mcp_honest"))
def test_an_honest_run_is_not_accused_while_its_spans_arrive(name):
    ending_first = sorted(records(name), key=lambda record: getattr(record, "end_ns", None) or record.time_ns)
    for count in range(1, len(ending_first)):
        assert all(judged(run).verdict not in FALSE_VERDICTS for run in assemble(ending_first[:count]))
