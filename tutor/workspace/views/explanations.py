"""The chat's buttons for explanations. Each answers 204, and the page then fetches the chat again."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from notebooks_app import selectors as notebooks
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import cleaned
from tutor.pages.responses import done
from tutor.workspace import chat, selectors
from tutor.workspace.actions import explanations
from tutor.workspace.forms import FollowUpForm, MessageForm


@require_POST
def explain_question(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    explanations.explain_question(request.user, question)
    return done()


@require_POST
def explain_formula(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    explanations.explain_formula(request.user, question, cleaned(MessageForm(request.POST))["message"])
    return done()


@require_POST
def explain_step(request: SignedInRequest, round_id: int, number: int) -> HttpResponse:
    explanations.explain_step(
        request.user, get_object_or_404(selectors.rounds(request.user), pk=round_id), number
    )
    return done()


@require_POST
def ask(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    data = cleaned(FollowUpForm(request.POST))
    if not data["follow_up"] and chat.may_be_new(request.user, question, data["message"]):
        choice = render(request, "workspace/new_or_follow_up.html", {"question": question})
        return reswap(retarget(choice, "#new-or-follow-up"), "innerHTML")
    explanations.ask_follow_up(request.user, question, data["message"])
    return done()


@require_POST
def stop(request: SignedInRequest, explanation_id: int) -> HttpResponse:
    explanations.stop_explanation(get_object_or_404(selectors.explanations(request.user), pk=explanation_id))
    return done()


@require_POST
def retry(request: SignedInRequest, explanation_id: int) -> HttpResponse:
    explanations.retry_explanation(get_object_or_404(selectors.explanations(request.user), pk=explanation_id))
    return done()
