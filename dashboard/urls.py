from django.urls import URLPattern, URLResolver, include, path, register_converter

from dashboard.api.root import api
from dashboard.links import TextConverter

register_converter(TextConverter, "text")

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("ingest.http")),
    path("", include("dashboard.health.urls")),
    path("", include("dashboard.runs.urls")),
    path("", include("dashboard.trends.urls")),
    path("", include("dashboard.budgets.urls")),
    path("", include("dashboard.access.urls")),
    path("", include("dashboard.housekeeping.urls")),
    path("", include("dashboard.preferences.urls")),
    path("", include("dashboard.alerts.urls")),
    path("", include("dashboard.consensus.urls")),
    path("", include("dashboard.batteries.urls")),
    path("", include("dashboard.decisions.urls")),
    path("", include("dashboard.triage.urls")),
    path("api/v1/", api.urls),
]
