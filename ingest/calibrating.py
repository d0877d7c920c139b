"""Learns each project's usual numbers of steps from its latest runs."""

import msgspec

from receipts.evidence.calibration import calibrate
from receipts.models import JudgedRun, Project

LATEST_RUNS = 5000


def calibrate_projects() -> None:
    for project in Project.objects.all():
        calibrate_project(project)


def calibrate_project(project: Project) -> None:
    finished = JudgedRun.objects.filter(project=project, open=False, counted=True).order_by("-started_at")
    ranges = msgspec.to_builtins(calibrate(finished.values_list("task", "agent", "steps")[:LATEST_RUNS]))
    if ranges != project.calibrated_steps:
        project.calibrated_steps = ranges
        project.save(update_fields=["calibrated_steps"])
