from django.urls import path

from tutor.finetuning import views

urlpatterns = [
    path("", views.queue, name="failures"),
    path("download/", views.download, name="download-failures"),
    path("<int:failure_id>/", views.entry, name="failure"),
]
