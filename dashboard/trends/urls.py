from django.urls import path

from dashboard.trends import views

urlpatterns = [path("trends/", views.trends, name="trends")]
