"""What the pages share that every member may read and only an admin may change."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpResponseBase, QueryDict

from dashboard.access.projects import ProjectRequest, admin_only
from receipts.models import Project

View = Callable[[ProjectRequest], HttpResponseBase]


def admins_change(view: View) -> View:
    @wraps(view)
    def checked(request: ProjectRequest) -> HttpResponseBase:
        return admin_only(view)(request) if request.method == "POST" else view(request)

    return checked


def posted(request: ProjectRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def locked_project(request: ProjectRequest) -> Project:
    """As it is now, and held until the transaction ends, since two pages write the rules."""
    return Project.objects.select_for_update(no_key=True).get(pk=request.project.pk)
