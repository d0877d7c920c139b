"""The number of steps that a run's task or agent usually takes."""

from fnmatch import fnmatchcase
from typing import Literal

from receipts.evidence.case import Case
from receipts.evidence.policy import StepRange, StepRanges, closest


def step_limit(case: Case, which: Literal["floor", "ceiling"]) -> tuple[int, str] | None:
    """The limit, and words for where it comes from. One set by hand beats a calibrated one, and a task its agent."""
    task, agent = case.run.attributes.get("receipts.task"), case.run.agent
    for kind, name, limits in _ranges(case.policy.steps, task, agent):
        if limit := getattr(limits, which):
            return limit, f"the project's {which} for the {kind} {name}"
    for kind, name, limits in _ranges(case.policy.calibrated_steps, task, agent)[:1]:
        if limit := getattr(limits, which):
            return limit, f"the {which} that earlier runs give for the {kind} {name}"
    return None


def _ranges(ranges: StepRanges | None, task: object, agent: str | None) -> list[tuple[str, str, StepRange]]:
    found = []
    for kind, name, by_name in (("task", task, ranges.tasks), ("agent", agent, ranges.agents)) if ranges else ():
        if name is not None:
            patterns = [pattern for pattern in by_name if "*" in pattern and fnmatchcase(str(name), pattern)]
            if limits := by_name.get(str(name)) or (by_name[closest(patterns)] if patterns else None):
                found.append((kind, str(name)[:200], limits))
    return found
