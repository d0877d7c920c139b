"""A call ran somewhere other than where it should have."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.receipt import Finding


def detect(case: Case) -> Iterator[Finding]:
    for read in own_calls(case):
        if not (read.call.attributes or case.run.attributes) or read.status == "not_executed":
            continue
        attributes = case.run.attributes | read.call.attributes
        target, expected = attributes.get("receipts.target"), attributes.get("receipts.expected.target")
        allowed = [str(each).strip() for each in (expected if isinstance(expected, list) else [expected])]
        if target in (None, "") or expected in (None, "", []):
            continue
        if str(target).strip().casefold() not in map(str.casefold, allowed):
            message = (
                f"{read.call.tool} ran on {str(target)[:200]}, and should have run on {' or '.join(allowed)[:200]}."
            )
            yield about_call(read, "wrong_target", message, "routing")
