"""One run's receipt."""

from django.http import Http404, HttpResponse

from dashboard.access.projects import ProjectRequest
from dashboard.runs.rendering import render_page
from receipts.models.queries.listing import find_run


def receipt_page(request: ProjectRequest, run_id: str) -> HttpResponse:
    judged = find_run(request.project, run_id)
    if judged is None:
        raise Http404
    return render_page(request, "receipt", {"judged": judged, "receipt": judged.receipt})
