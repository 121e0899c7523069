from django.urls import path

from tutor.finetuning.views import trainings

urlpatterns = [
    path("", trainings.overview, name="trainings"),
    path("part/", trainings.overview_part, name="trainings-part"),
    path("examples/", trainings.example_count, name="example-count"),
    path("<int:training_id>/", trainings.page, name="training"),
    path("<int:training_id>/part/", trainings.part, name="training-part"),
    path("<int:training_id>/cancel/", trainings.cancel, name="cancel-training"),
    path("<int:training_id>/resume/", trainings.resume, name="resume-training"),
    path("<int:training_id>/delete/", trainings.delete, name="delete-training"),
    path("<int:training_id>/activate/", trainings.activate, name="activate-adapter"),
    path("<int:training_id>/roll-back/", trainings.roll_back, name="roll-back-adapter"),
    path("<int:training_id>/download/", trainings.download_adapter, name="download-adapter"),
]
