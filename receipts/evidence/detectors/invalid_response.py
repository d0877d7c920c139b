"""A response that breaks the schema which the project gave for it."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.receipt import Finding
from receipts.evidence.schemas import breaches


def detect(case: Case) -> Iterator[Finding]:
    if not case.policy.tools:
        return
    for read in own_calls(case):
        call, schema = read.call, case.policy.tool_rule(read.call.tool).response_schema
        if not schema or read.status != "succeeded" or call.response is None or call.cut:
            continue
        is_text = read.data is None and call.response.strip() != "null"
        if found := breaches(schema, call.response if is_text else read.data):
            message = f"The response from {call.tool} breaks the project's schema: {'; '.join(found)}."
            yield about_call(read, "invalid_response", message, "contract")
