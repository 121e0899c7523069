from django.urls import URLPattern, path
from django.views.generic import TemplateView

from tutor.accounts.roles import for_students

urlpatterns: list[URLPattern] = [
    path("", for_students(TemplateView.as_view(template_name="pages/base.html")), name="study"),
]
