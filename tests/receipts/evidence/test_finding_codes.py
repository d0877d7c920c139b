import re
from pathlib import Path

from receipts.evidence import detectors
from receipts.evidence.finding_codes import FINDING_CODES

MANUAL = (Path(__file__).parents[3] / "docs" / "findings.md").read_text(encoding="utf-8")


def test_the_manual_has_a_row_for_each_code_and_no_other():
    rows = re.findall(r"^\| `(\w+)` \| (?:error|warning|info)", MANUAL, re.MULTILINE)
    assert sorted(rows) == sorted(FINDING_CODES)


def test_each_detector_is_named_for_its_code():
    modules = [detect.__module__ for detect in detectors.DETECTORS]
    own = {module.rpartition(".")[2] for module in modules if module.startswith(detectors.__name__)}
    assert own
    assert own <= FINDING_CODES.keys()
