"""What people add to a run: reviews, notes and pins."""

from dashboard.access.projects import ProjectRequest
from receipts.models import JudgedRun, Review


def save_review(request: ProjectRequest, judged: JudgedRun, agrees: bool) -> None:
    """Replaces this person's earlier review of the run, and records the verdict that it was about."""
    Review.objects.update_or_create(
        project=request.project,
        run_id=judged.run_id,
        author=author_of(request),
        defaults={"agrees": agrees, "verdict": judged.verdict},
    )


def author_of(request: ProjectRequest) -> str:
    return request.user.get_username()
