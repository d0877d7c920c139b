"""Far more steps than this kind of task usually takes."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.detectors.step_limits import step_limit
from receipts.evidence.receipt import Finding


def detect(case: Case) -> Iterator[Finding]:
    if limit := step_limit(case, "ceiling"):
        (ceiling, origin), calls = limit, own_calls(case)
        if len(calls) > ceiling:
            message = f"The run made {len(calls)} calls; {origin} is {ceiling}."
            yield about_call(calls[ceiling], "step_ceiling", message, "unknown")
