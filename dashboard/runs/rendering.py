from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def render_page(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """A browser drops NUL without a trace, so it is shown by its symbol."""
    return HttpResponse(render_to_string(f"runs/{name}.html", context, request).replace("\0", "␀"), status=status)
