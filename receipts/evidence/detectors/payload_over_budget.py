"""One response takes too much of the context window."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.receipt import Finding
from receipts.evidence.windows import estimated_tokens


def detect(case: Case) -> Iterator[Finding]:
    if case.window is None:
        return
    for read in own_calls(case):
        call = read.call
        size = call.response_bytes if call.response_bytes is not None else len((call.response or "").encode())
        share = estimated_tokens(size) / case.window.tokens
        if share > case.policy.payload_share:
            message = (
                f"The response from {call.tool} is {size:,} bytes: about {share:.0%} of the "
                f"{case.window.tokens:,}-token window, where the budget is {case.policy.payload_share:.0%}."
            )
            yield about_call(read, "payload_over_budget", message, "context")
