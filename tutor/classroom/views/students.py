from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tutor.accounts.passwords import slip_password
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions import students as actions
from tutor.classroom.addresses import students_address
from tutor.classroom.forms.classes import NameForm
from tutor.classroom.models import Classroom, Membership
from tutor.classroom.selectors import classes as selectors
from tutor.classroom.selectors import transcripts
from tutor.classroom.views.frame import class_page, own_class, page_of
from tutor.pages.forms import cleaned


def index(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom, address = own_class(request, class_id), students_address(request)
    register = selectors.register(classroom)
    return class_page(
        request,
        classroom,
        "students",
        page=page_of(request, register),
        removed=selectors.register(classroom, removed=True),
        join_requests=selectors.waiting_to_join(classroom),
        has_slips=any(place.student.slip_seed for _label, place in register),
        address=address,
        qr_code=address.qr_code(classroom.join_code),
    )


def student(request: SignedInRequest, membership_id: int) -> HttpResponse:
    place = _own(request, membership_id)
    return class_page(
        request,
        place.classroom,
        "student",
        place=place,
        student=place.student,
        page=page_of(request, transcripts.works_of(request.user, place)),
        own_questions=place.student.own_questions.filter(classroom=place.classroom).count(),
    )


@never_cache
def slips(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    return _slips(request, classroom, [place for _label, place in selectors.register(classroom)])


@never_cache
def slip(request: SignedInRequest, membership_id: int) -> HttpResponse:
    place = _own(request, membership_id)
    return _slips(request, place.classroom, [place])


@require_POST
def rename(request: SignedInRequest, membership_id: int) -> HttpResponse:
    actions.rename_student(_own(request, membership_id), cleaned(NameForm(request.POST))["name"])
    return redirect("student", membership_id)


@require_POST
def reset_password(request: SignedInRequest, membership_id: int) -> HttpResponse:
    actions.reset_password(_own(request, membership_id))
    return redirect("slip", membership_id)


@require_POST
def remove(request: SignedInRequest, membership_id: int) -> HttpResponse:
    place = _own(request, membership_id)
    actions.remove_student(place)
    undo = reverse("restore-student", args=[place.pk])
    messages.info(
        request, _("Removed %s from the class. Their work is kept.") % place.student, extra_tags=undo
    )
    return redirect("class-students", place.classroom_id)


@require_POST
def restore(request: SignedInRequest, membership_id: int) -> HttpResponse:
    place = _own(request, membership_id)
    actions.restore_student(place)
    return redirect("class-students", place.classroom_id)


def delete(request: SignedInRequest, membership_id: int) -> HttpResponse:
    place = _own(request, membership_id)
    if request.method != "POST":
        return class_page(
            request,
            place.classroom,
            "delete_student",
            place=place,
            places=selectors.memberships(request.user).filter(student=place.student),
            account_stays=selectors.has_other_teachers(place),
        )
    # The message leaves out their name, since it is stored in the teacher's session.
    if actions.delete_student(place):
        messages.success(request, _("The student and all their data are deleted."))
    else:
        messages.success(request, _("All the student's data in your classes is deleted."))
    return redirect("class-students", place.classroom_id)


def _own(request: SignedInRequest, membership_id: int) -> Membership:
    return get_object_or_404(selectors.memberships(request.user), pk=membership_id)


def _slips(request: SignedInRequest, classroom: Classroom, places: list[Membership]) -> HttpResponse:
    ranks = selectors.namesake_ranks(classroom)
    issued = [
        (place, slip_password(place.student), ranks.get(place.pk))
        for place in places
        if place.student.slip_seed
    ]
    return class_page(
        request,
        classroom,
        "slips",
        slips=issued,
        left_out=len(places) - len(issued),
        address=students_address(request),
    )
