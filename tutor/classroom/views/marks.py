"""What waits for the teacher, and what they do about it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions import marks as actions
from tutor.classroom.forms.assignments import KeyForm, OverrideForm
from tutor.classroom.marking import scheme_of
from tutor.classroom.models import AssignedQuestion
from tutor.classroom.selectors import assignments, inbox
from tutor.classroom.selectors.classes import student_labels, waiting_to_join
from tutor.classroom.views.frame import class_page, own_class
from tutor.pages.forms import cleaned
from tutor.pages.responses import done

# Each goes as it is dealt with, and the next takes its place.
_AT_A_TIME = 30


def waiting(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    here, labels = {inbox.IN_CLASS: classroom}, student_labels(classroom)
    reports = inbox.reports(request.user).filter(**here, resolved=None)
    attempts = inbox.waiting_attempts(request.user).filter(**here)
    return class_page(
        request,
        classroom,
        "inbox",
        reports=[(labels[each.work.student_id], each) for each in reports[:_AT_A_TIME]],
        join_requests=waiting_to_join(classroom),
        report_count=reports.count(),
        attempts=[
            (labels[each.work.student_id], each, scheme_of(each.work).key) for each in attempts[:_AT_A_TIME]
        ],
        attempt_count=attempts.count(),
    )


def waiting_count(request: SignedInRequest) -> HttpResponse:
    return render(request, "classroom/waiting_count.html")


@require_POST
def override(request: SignedInRequest, attempt_id: int) -> HttpResponse:
    attempt = get_object_or_404(inbox.attempts(request.user), pk=attempt_id)
    actions.override_mark(attempt, **cleaned(OverrideForm(request.POST)))
    return done()


@require_POST
def accept_value(request: SignedInRequest, item_id: int) -> HttpResponse:
    actions.accept_value(_item(request, item_id), request.POST.get("value", ""))
    return done()


@require_POST
def correct_key(request: SignedInRequest, item_id: int) -> HttpResponse:
    item, data = _item(request, item_id), cleaned(KeyForm(request.POST))
    actions.correct_key(request.user, item, data["key"], data["version"])
    messages.success(request, _("The key is corrected, and past answers are marked again."))
    return HttpResponseClientRedirect(reverse("assigned-question", args=[item_id]))


@require_POST
def mark_again(request: SignedInRequest, item_id: int) -> HttpResponse:
    actions.mark_again(_item(request, item_id), earlier_wordings="earlier" in request.POST)
    return done()


@require_POST
def resolve_report(request: SignedInRequest, report_id: int) -> HttpResponse:
    actions.resolve_report(get_object_or_404(inbox.reports(request.user), pk=report_id))
    return done()


def _item(request: SignedInRequest, item_id: int) -> AssignedQuestion:
    return get_object_or_404(assignments.items(request.user), pk=item_id)
