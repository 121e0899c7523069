from django.urls import include, path

from tutor.pages import views

urlpatterns = [
    path("", include("tutor.workspace.urls")),
    path("", include("tutor.accounts.urls")),
    path("", include("tutor.classroom.urls")),
    path("", include("tutor.exporting.urls")),
    path("", include("tutor.importing.urls")),
    path("", include("tutor.solutions.urls")),
    path("settings/models/", include("tutor.language_models.urls")),
    path("settings/usage/", include("tutor.usage.urls")),
    path("failures/", include("tutor.finetuning.urls")),
    path("training/", include("tutor.finetuning.training_urls")),
    path("scores/", include("tutor.scores.urls")),
    path("healthz", views.healthz, name="healthz"),
]

handler400 = "tutor.pages.bodies.bad_request"
