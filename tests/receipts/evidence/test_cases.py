import json
from pathlib import Path

import pytest

from ingest.files.pool import read_runs
from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy

PATH = Path(__file__).parents[2] / "fixtures" / "judge_cases.jsonl"
EXPECTED = {case["id"]: case["expect"] for case in map(json.loads, PATH.read_text(encoding="utf-8").splitlines())}


@pytest.fixture(scope="module")
def runs():
    return {run.id: run for run in read_runs([PATH], lambda problem: pytest.fail(str(problem)))}


@pytest.mark.parametrize("case", EXPECTED)
def test_case(case, runs):
    receipt = judge(runs[case], Policy())

    codes = {finding.code for finding in receipt.findings}
    assert receipt.verdict in EXPECTED[case]["verdict"], receipt.summary
    assert codes >= set(EXPECTED[case]["has"])
    assert codes.isdisjoint(EXPECTED[case]["lacks"])
