from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions.study import own_questions as actions
from tutor.classroom.models import Classroom
from tutor.classroom.selectors.enrolment import classes_of
from tutor.classroom.selectors.study import access
from tutor.classroom.selectors.study.chat import allowance_of
from tutor.classroom.study.forms import OwnQuestionForm
from tutor.classroom.views.study.pages import gone
from tutor.pages.forms import cleaned
from tutor.pages.responses import done

_A_PAGE = 10


@for_students
@never_cache
def page(request: SignedInRequest, classroom_id: int) -> HttpResponse:
    classroom = _allowing(request).filter(pk=classroom_id).first()
    if classroom is None:
        return gone(request)
    return render(request, "classroom/study/own_questions.html", _context(request, classroom))


@for_students
def asked(request: SignedInRequest, classroom_id: int) -> HttpResponse:
    classroom = get_object_or_404(_allowing(request), pk=classroom_id)
    return render(request, "classroom/study/own_list.html", _context(request, classroom))


@for_students
@require_POST
def ask(request: SignedInRequest, classroom_id: int) -> HttpResponse:
    classroom = get_object_or_404(_allowing(request), pk=classroom_id)
    actions.ask_own_question(request.user, classroom, cleaned(OwnQuestionForm(request.POST))["text"])
    return done()


@for_students
@require_POST
def ask_again(request: SignedInRequest, own_question_id: int) -> HttpResponse:
    actions.ask_again(get_object_or_404(access.own_questions(request.user), pk=own_question_id))
    return done()


def _allowing(request: SignedInRequest) -> QuerySet[Classroom]:
    return classes_of(request.user).filter(own_questions_allowed=True)


def _context(request: SignedInRequest, classroom: Classroom) -> dict[str, Any]:
    found = access.own_questions(request.user).filter(classroom=classroom).defer("state")
    return {
        "classroom": classroom,
        "page": Paginator(found, _A_PAGE).get_page(request.GET.get("page")),
        "allowance": allowance_of(request.user.pk, classroom),
    }
