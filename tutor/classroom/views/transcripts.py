from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.marking import scheme_of
from tutor.classroom.selectors import transcripts as selectors
from tutor.classroom.selectors.classes import student_labels
from tutor.classroom.views.frame import class_page, own_class, page_of


def index(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom, held_back = own_class(request, class_id), "held-back" in request.GET
    page = page_of(request, selectors.conversations(request.user, classroom, only_held_back=held_back))
    labels = student_labels(classroom)
    rows = [(labels[work.student_id], work) for work in page]
    return class_page(request, classroom, "transcripts", page=page, rows=rows, held_back=held_back)


def own_questions(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    page, labels = (
        page_of(request, selectors.own_questions(request.user, classroom), 20),
        student_labels(classroom),
    )
    rows = [(labels[each.student_id], each) for each in page]
    return class_page(request, classroom, "own_questions", page=page, rows=rows)


def work(request: SignedInRequest, work_id: int) -> HttpResponse:
    found = get_object_or_404(selectors.works(request.user), pk=work_id)
    classroom = found.item.assignment.classroom
    return class_page(
        request,
        classroom,
        "work",
        work=found,
        label=student_labels(classroom)[found.student_id],
        place=classroom.memberships.get(student=found.student_id),
        scheme=scheme_of(found),
        page=page_of(request, selectors.timeline(found), 100),
        others=found.item.works.filter(student=found.student_id).exclude(last_activity=None).defer("variant"),
    )
