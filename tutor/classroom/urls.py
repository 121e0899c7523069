from django.urls import include, path
from django.views.generic import TemplateView

urlpatterns = [
    path("study/", include("tutor.classroom.study_urls")),
    path("classes/", TemplateView.as_view(template_name="pages/base.html"), name="classes"),
]
