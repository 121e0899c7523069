"""What the pages of one class share."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.cache import patch_vary_headers

from tutor.accounts.selectors import SignedInRequest
from tutor.classroom import topics
from tutor.classroom.models import Classroom
from tutor.classroom.selectors import classes, inbox

PAGE_SIZE = 50


def own_class(request: SignedInRequest, class_id: int) -> Classroom:
    return get_object_or_404(classes.classes(request.user), pk=class_id)


def page_of(
    request: SignedInRequest, rows: QuerySet[Any] | Sequence[Any], size: int = PAGE_SIZE
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def class_page(request: SignedInRequest, classroom: Classroom, template: str, **context: Any) -> HttpResponse:
    """In the class's time zone. A live page fetches its own address, and then gets only its content."""
    context |= {
        "classroom": classroom,
        "topic": topics.class_topic(classroom.pk),
        "waiting": inbox.counts(request.user)[classroom.pk],
        "frame": "classroom/part.html" if request.headers.get("HX-Request") else "pages/base.html",
    }
    with timezone.override(classroom.zone):
        response = render(request, f"classroom/{template}.html", context)
    patch_vary_headers(response, ["HX-Request"])
    return response
