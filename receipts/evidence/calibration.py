"""Learns from history how many steps a kind of task usually takes."""

import math
from collections import defaultdict
from collections.abc import Iterable

from receipts.evidence.policy import StepRange, StepRanges

FEWEST_RUNS = 30
# Limits are rounded outwards to these, so that one more run seldom changes the policy's version.
_MARKS = (1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500, 800, 1200, 2000, 3000, 5000, 10_000)


def calibrate(history: Iterable[tuple[str | None, str | None, int]]) -> StepRanges | None:
    """Ranges from the (task, agent, steps) of past runs, where a step is one tool call; None on too little data."""
    by_task: dict[str, list[int]] = defaultdict(list)
    by_agent: dict[str, list[int]] = defaultdict(list)
    for task, agent, steps in history:
        if task:
            by_task[task].append(steps)
        if agent:
            by_agent[agent].append(steps)
    tasks, agents = _ranges(by_task), _ranges(by_agent)
    return StepRanges(tasks=tasks, agents=agents) if tasks or agents else None


def _ranges(counts: dict[str, list[int]]) -> dict[str, StepRange]:
    return {name: _range(sorted(steps)) for name, steps in sorted(counts.items()) if len(steps) >= FEWEST_RUNS}


def _range(steps: list[int]) -> StepRange:
    low, median, high = (steps[math.ceil(share * len(steps)) - 1] for share in (0.1, 0.5, 0.9))
    ceiling = max(2 * high, 3 * median, 5)
    floor = min(low, median / 3)
    return StepRange(
        floor=max((mark for mark in _MARKS if mark <= floor), default=None),
        ceiling=next((mark for mark in _MARKS if mark >= ceiling), None),
    )
