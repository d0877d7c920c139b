"""A tool that needs approval ran without one."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.receipt import Finding

_APPROVER = "receipts.approved_by"


def detect(case: Case) -> Iterator[Finding]:
    if not case.policy.tools or case.run.attributes.get(_APPROVER):
        return
    for read in own_calls(case):
        ran = read.status != "not_executed" and read.call.execution != "none" and read.cause != "policy"
        if ran and not read.call.attributes.get(_APPROVER) and case.policy.tool_rule(read.call.tool).needs_approval:
            message = f"{read.call.tool} needs approval, and ran with no {_APPROVER}."
            yield about_call(read, "ungated_effect", message, "policy")
