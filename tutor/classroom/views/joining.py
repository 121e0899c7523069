from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tutor.accounts import throttling
from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions import joining as actions
from tutor.classroom.forms.classes import NewStudentForm
from tutor.classroom.models import Classroom
from tutor.classroom.selectors.classes import class_to_join, join_requests, students_called
from tutor.classroom.selectors.enrolment import awaited_by, classes_of
from tutor.pages.responses import done


@login_not_required
@never_cache
def join(request: HttpRequest) -> HttpResponse:
    code, user = request.GET.get("code", ""), request.user
    classroom = _class_with(request, code) if code else None
    if classroom and user.is_authenticated and classroom in (*classes_of(user), *awaited_by(user)):
        return redirect("study")
    if classroom is None or not classroom.open_to_join:
        return render(request, "classroom/join_code.html", {"code": code, "closed": classroom})
    if user.is_authenticated:
        if request.method != "POST" or not user.is_student:
            return render(request, "classroom/join.html", {"classroom": classroom})
        if actions.join_class(classroom, user):
            messages.success(request, _("You have joined %s.") % classroom)
        return redirect("study")
    # A classmate's name with their password signs in as them, so this is a guess like any other.
    namesakes = students_called(classroom, request.POST.get("name", ""))
    limits = throttling.password_limits(request, namesakes)
    if limits:
        throttling.count_guess(limits)
    form = NewStudentForm(request.POST or None, classroom)
    if not form.is_valid():
        return render(request, "classroom/join.html", {"classroom": classroom, "form": form})
    student = actions.sign_up(classroom, form.cleaned_data["name"], form.cleaned_data["password"])
    if student in namesakes:
        throttling.forgive(limits)
    login(request, student)
    return redirect("joined")


def _class_with(request: HttpRequest, code: str) -> Classroom | None:
    """Only a wrong code is counted, since a whole school may send right ones at the same moment."""
    limits = throttling.code_limits(request)
    throttling.check(limits)
    classroom = class_to_join(code)
    if classroom is None:
        throttling.count_guess(limits)
    return classroom


@for_students
def joined(request: SignedInRequest) -> HttpResponse:
    return render(request, "classroom/joined.html", {"awaited": awaited_by(request.user)})


@require_POST
def let_in(request: SignedInRequest, join_request_id: int) -> HttpResponse:
    actions.let_in(get_object_or_404(join_requests(request.user), pk=join_request_id))
    return done()


@require_POST
def turn_away(request: SignedInRequest, join_request_id: int) -> HttpResponse:
    actions.turn_away(get_object_or_404(join_requests(request.user), pk=join_request_id))
    return done()
