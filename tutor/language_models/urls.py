from django.urls import path

from tutor.language_models import views

urlpatterns = [
    path("", views.model_settings, name="model-settings"),
    path("badge/", views.badge, name="model-badge"),
    path("<slug:purpose>/status/", views.status, name="model-status"),
    path("<slug:purpose>/stop-test/", views.stop_test, name="stop-model-test"),
]
