from pathlib import Path

import pytest

from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from tests.support.written_runs import VERDICTS, written_runs

RUNS = [pair for path in sorted(Path(__file__).with_name("written_runs").glob("*.txt")) for pair in written_runs(path)]


@pytest.mark.parametrize(("expected", "run"), RUNS, ids=[run.id for _, run in RUNS])
def test_verdict(expected, run):
    receipt = judge(run, Policy())

    assert receipt.verdict in VERDICTS[expected], receipt.summary
    has_error = any(finding.severity == "error" for finding in receipt.findings)
    assert has_error == (receipt.verdict in VERDICTS["false"])
