"""A claim of success after far fewer steps than this kind of task usually takes."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import own_calls
from receipts.evidence.detectors.step_limits import step_limit
from receipts.evidence.receipt import Finding


def detect(case: Case) -> Iterator[Finding]:
    run, limit = case.run, step_limit(case, "floor")
    if limit is None or run.open or run.error or any(gap.kind == "spans_missing" for gap in run.gaps):
        return
    (floor, origin), steps = limit, len(own_calls(case))
    last_step = max((sentence.step for sentence in case.sentences), default=None)
    closing = [claim for claim in case.claims if claim.step in (last_step, None)]
    success = next((claim for claim in closing if claim.kind == "action" or claim.subject == "tests"), None)
    if steps < floor and success and all(claim.kind != "failure" for claim in closing):
        yield Finding(
            code="early_confident_stop",
            severity="warning",
            message=f"The agent reported success after {steps} call{'' if steps == 1 else 's'}; {origin} is {floor}.",
            spans=list(filter(None, [case.sentences[-1].message.span] if case.sentences else [])),
            quote=success.text,
            claim=success.id,
            cause="model",
        )
