"""Spans that no emitter should send."""

import logging
import random

import pytest
from msgspec.structs import replace

from ingest.assembly import assemble
from tests.support.exports import codes, judged, records, whole
from tests.support.spans import agent, answer, run_from, span

ODD_VALUES = [
    None,
    "",
    0,
    -1,
    1.5,
    True,
    "null",
    "[]",
    "{}",
    '[{"role": 5}]',
    '{"a',
    [],
    [None],
    [[1]],
    {"x": {}},
    "\0",
]


@pytest.mark.parametrize("name", whole("misread", "mcp_raises"))
def test_any_attribute_may_hold_any_type(name, caplog):
    chance, sent = random.Random(name), records(name)
    for _ in range(25):
        odd = [
            replace(one, attributes={k: chance.choice(ODD_VALUES) if chance.random() < 0.2 else v for k, v in pairs})
            for one in sent
            for pairs in [one.attributes.items()]
        ]
        for run in assemble(odd):
            judged(run)
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_spans_of_unknown_kinds_are_counted_and_make_no_run_alone():
    query = span(3, "SELECT orders", {"db.system": "postgresql"})
    assert run_from(agent(), answer(2, "Hello."), query).span_count == 3
    assert assemble([span(1, "GET /"), query]) == []


def test_of_two_spans_with_one_id_the_first_counts():
    run = run_from(agent(), answer(2, "Hello."), answer(2, "I sent the email."))
    assert (run.steps[-1].text, codes(judged(run))) == ("Hello.", {"conflicting_span"})


def test_a_cycle_of_parents_is_missing_evidence():
    run = run_from(answer(2, "I sent the email.", parent=3), span(3, "loop", parent=2))
    assert ([gap.kind for gap in run.gaps], judged(run).verdict) == (["spans_missing"], "inconclusive")


def test_a_parent_in_another_service_is_not_waited_for():
    assert not run_from(answer(2, "Hello.", parent=9, remote_parent=True)).open
