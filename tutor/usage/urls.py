from django.urls import path

from tutor.usage import views

urlpatterns = [
    path("", views.usage, name="usage"),
    path("figures/", views.figures, name="usage-figures"),
]
