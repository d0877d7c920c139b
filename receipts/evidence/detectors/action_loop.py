"""The same three actions, over and over."""

from collections import defaultdict
from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.detectors.signatures import signature
from receipts.evidence.receipt import Finding

_LENGTH = 3


def detect(case: Case) -> Iterator[Finding]:
    calls = own_calls(case)
    if len(calls) < _LENGTH + case.policy.loop_repeats - 1:
        return
    actions = [signature(read.call) for read in calls]
    starts = defaultdict(list)
    for start in range(len(actions) - _LENGTH + 1):
        if None not in (stretch := tuple(actions[start : start + _LENGTH])):
            starts[stretch].append(start)
    most = max(starts.values(), key=len, default=[])
    if len(most) >= case.policy.loop_repeats:
        tools = ", ".join(read.call.tool for read in calls[most[0] : most[0] + _LENGTH])
        message = f"The same three calls ({tools}), with the same arguments, came {len(most)} times."
        yield about_call(calls[most[0]], "action_loop", message, "model")
