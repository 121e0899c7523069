from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions.study import messages
from tutor.classroom.selectors.study import access
from tutor.classroom.study.forms import MessageForm
from tutor.classroom.views.study.pages import current_work
from tutor.pages.forms import cleaned
from tutor.pages.responses import done


@for_students
@require_POST
def ask(request: SignedInRequest, work_id: int) -> HttpResponse:
    work = current_work(request, work_id)
    send = messages.ask_about_formula if request.POST.get("about") == "formula" else messages.ask
    send(work, cleaned(MessageForm(request.POST))["text"])
    return done()


@for_students
@require_POST
def ask_about_step(request: SignedInRequest, work_id: int, number: int) -> HttpResponse:
    messages.ask_about_step(current_work(request, work_id), number)
    return done()


@for_students
@require_POST
def ask_again(request: SignedInRequest, message_id: int) -> HttpResponse:
    messages.ask_again(get_object_or_404(access.messages(request.user), pk=message_id))
    return done()


@for_students
@require_POST
def stop(request: SignedInRequest, message_id: int) -> HttpResponse:
    messages.stop(get_object_or_404(access.messages(request.user), pk=message_id))
    return done()
