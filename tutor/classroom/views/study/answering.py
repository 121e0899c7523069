from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from progressive.marking import Mark, MarkingSettings, Reading, read_answer
from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions.study import answers, reports, variants, works
from tutor.classroom.marking import scheme_of
from tutor.classroom.selectors.study import access
from tutor.classroom.study.forms import AnswerForm, ProofForm, ReportForm
from tutor.classroom.views.study.pages import current_work
from tutor.pages.forms import cleaned
from tutor.pages.responses import done


@for_students
@require_POST
def read(request: SignedInRequest, work_id: int) -> HttpResponse:
    """How the text is read. It goes by the decimal mark or the table, and tells nothing of the key."""
    work = get_object_or_404(access.works(request.user), pk=work_id)
    typed = request.POST.get("text", "").strip()
    if typed and (table := work.item.question.table) is not None:
        return render(request, "classroom/study/reading.html", {"formula": typed, "table": table})
    settings = MarkingSettings(decimal_comma=scheme_of(work).settings.decimal_comma)
    reading = read_answer(typed, settings) if typed else None
    return render(request, "classroom/study/reading.html", {"typed": typed, "reading": reading})


@for_students
@require_POST
def answer(request: SignedInRequest, work_id: int) -> HttpResponse:
    work = current_work(request, work_id)
    given = cleaned((ProofForm if work.item.question.by_hand else AnswerForm)(request.POST))
    result = answers.give_answer(work, **given)
    if isinstance(result, Mark):
        reading = Reading(problem=result.reason, position=result.position)
        context = {"typed": given["text"], "reading": reading, "free": True}
        return render(request, "classroom/study/reading.html", context, status=422)
    if result is None:
        return done(_("You have given that answer already, so it does not count as another try."))
    return done()


@for_students
@require_POST
def open_hint(request: SignedInRequest, work_id: int, number: int) -> HttpResponse:
    works.open_hint(current_work(request, work_id), number)
    return done()


@for_students
@require_POST
def open_step(request: SignedInRequest, work_id: int, number: int) -> HttpResponse:
    works.open_step(current_work(request, work_id), number)
    return done()


@for_students
@require_POST
def practise(request: SignedInRequest, item_id: int) -> HttpResponse:
    work = variants.practise(request.user, get_object_or_404(access.items(request.user), pk=item_id))
    return HttpResponseClientRedirect(reverse("study-practice", args=[work.pk]))


@for_students
@require_POST
def report(request: SignedInRequest, work_id: int) -> HttpResponse:
    reports.report_mistake(current_work(request, work_id), cleaned(ReportForm(request.POST))["text"])
    return _thanks()


@for_students
@require_POST
def report_reply(request: SignedInRequest, message_id: int) -> HttpResponse:
    message = get_object_or_404(access.messages(request.user), pk=message_id)
    reports.report_mistake(message.work, cleaned(ReportForm(request.POST))["text"], message)
    return _thanks()


def _thanks() -> HttpResponse:
    return done(_("Thank you. Your teacher will see that."))
