from django.urls import path
from django.views.generic import TemplateView

from dashboard.runs import live

page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("", page, name="home"),
    path("runs/", page, name="runs"),
    path("runs/<text:run_id>/", page, name="run"),
    path("live/real-runs/", live.real_runs, name="real_runs"),
]
