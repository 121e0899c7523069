"""The student's pages, and the parts of them that are fetched again when they change."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from notebooks_app.selectors import note_text
from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions.study import variants
from tutor.classroom.marking import scheme_of
from tutor.classroom.models import Work
from tutor.classroom.selectors.enrolment import awaited_by, classes_of
from tutor.classroom.selectors.study import access, chat, progress
from tutor.classroom.selectors.study.sheet import sheet_of
from tutor.classroom.study import keypad
from tutor.pages.images import image_response

_ASSIGNMENTS_A_PAGE = 10
_LONGEST_CHAT = 1000


def current_work(request: SignedInRequest, work_id: int) -> Work:
    return variants.up_to_date(get_object_or_404(access.works(request.user), pk=work_id))


# Going Back must not show old progress or an old copy of the notes.
@for_students
@never_cache
def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "classroom/study/home.html", _home_context(request))


@for_students
def assignment_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "classroom/study/assignments.html", _home_context(request))


@for_students
@require_safe
@never_cache
def question_page(request: SignedInRequest, item_id: int) -> HttpResponse:
    item = access.items(request.user).filter(pk=item_id).first()
    return _panels(request, variants.begin(request.user, item)) if item else gone(request)


@for_students
@require_safe
@never_cache
def practice_page(request: SignedInRequest, work_id: int) -> HttpResponse:
    work = access.works(request.user).filter(pk=work_id).first()
    return _panels(request, variants.up_to_date(work)) if work else gone(request)


@for_students
def sheet(request: SignedInRequest, work_id: int) -> HttpResponse:
    context = _sheet_context(request, current_work(request, work_id))
    return render(request, "classroom/study/sheet.html", context)


@for_students
def chat_feed(request: SignedInRequest, work_id: int) -> HttpResponse:
    work = current_work(request, work_id)
    asked = request.GET.get("size", "")
    size = min(max(int(asked[:9]) if asked.isdecimal() else 0, chat.PAGE), _LONGEST_CHAT)
    allowance = chat.allowance_of(work.student_id, work.item.assignment.classroom)
    context = {"work": work, "chat": chat.chat_of(work, size), "allowance": allowance}
    return render(request, "classroom/study/chat.html", context)


@for_students
def image(request: SignedInRequest, item_id: int, digest: str) -> HttpResponse:
    return image_response(get_object_or_404(access.items(request.user), pk=item_id).question, digest)


def gone(request: SignedInRequest) -> HttpResponse:
    return render(request, "classroom/study/gone.html", status=404)


def _home_context(request: SignedInRequest) -> dict[str, Any]:
    found = progress.assignments(request.user)
    page = Paginator(found, _ASSIGNMENTS_A_PAGE).get_page(request.GET.get("page"))
    return {
        "page": page,
        "progresses": progress.progress_on(request.user, list(page)),
        "classes": classes_of(request.user),
        "awaited": awaited_by(request.user),
    }


def _panels(request: SignedInRequest, work: Work) -> HttpResponse:
    context = _sheet_context(request, work) | {
        "chat": chat.chat_of(work),
        "note": note_text(request.user, work.item.question),
        "keypad": keypad.pages(decimal_comma=scheme_of(work).settings.decimal_comma),
    }
    return render(request, "classroom/study/question.html", context)


def _sheet_context(request: SignedInRequest, work: Work) -> dict[str, Any]:
    assignment = work.item.assignment
    [so_far] = progress.progress_on(request.user, [assignment])
    return {
        "work": work,
        "assignment": assignment,
        "question": work.item.question,
        "sheet": sheet_of(work),
        "progress": so_far,
        "label": so_far.tile_of(work.item_id).label,
        "next": so_far.after(work.item_id),
        "allowance": chat.allowance_of(work.student_id, assignment.classroom),
    }
