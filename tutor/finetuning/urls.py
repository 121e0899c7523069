from django.urls import path

from tutor.finetuning.views import queue

urlpatterns = [
    path("", queue.queue, name="failures"),
    path("download/", queue.download, name="download-failures"),
    path("<int:failure_id>/", queue.entry, name="failure"),
]
