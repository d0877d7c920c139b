"""Small answers for pages that poll for news."""

from django.http import HttpResponse
from django.shortcuts import render

from dashboard.access.projects import ProjectRequest
from receipts.models import DEFAULT_PROJECT, ProjectTotal


def real_runs(request: ProjectRequest) -> HttpResponse:
    """Tells someone who looks at the demo of the runs in the default project."""
    totals = ProjectTotal.objects.filter(project__in=request.projects.filter(slug=DEFAULT_PROJECT))
    return render(request, "runs/real_runs.html", {"count": totals.values_list("runs", flat=True).first()})
