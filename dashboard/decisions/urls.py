from django.urls import path

from dashboard.decisions import views

urlpatterns = [path("decisions/", views.decisions, name="decisions")]
