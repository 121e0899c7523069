from django.urls import path

from tutor.language_models import views

urlpatterns = [
    path("", views.model_settings, name="model-settings"),
    path("welcome/", views.welcome, name="welcome"),
    path("use/", views.use_local_model, name="use-local-model"),
    path("keep/", views.keep_model, name="keep-model"),
    path("retry/", views.retry, name="retry-model"),
    path("strip/", views.strip, name="model-strip"),
    path("badge/", views.badge, name="model-badge"),
    path("<slug:purpose>/status/", views.status, name="model-status"),
    path("<slug:purpose>/stop-test/", views.stop_test, name="stop-model-test"),
]
