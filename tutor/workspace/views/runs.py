"""The chat's buttons for runs. Each answers 204, and the page then fetches the chat again."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from notebooks_app import selectors as notebooks
from notebooks_app.drafts import Draft
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import cleaned
from tutor.pages.responses import done
from tutor.workspace import selectors
from tutor.workspace.actions import runs
from tutor.workspace.forms import FormulaForm, MessageForm, ProgramForm


@require_POST
def solve(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    runs.start_run(request.user, question, runs.rules_of(request.user))
    return done()


@require_POST
def solve_new(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    text = cleaned(MessageForm(request.POST))["message"]
    question = runs.solve_typed_question(
        request.user, notebook, Draft(text), runs.rules_of(request.user)
    ).question
    return HttpResponseClientRedirect(reverse("question", args=[question.pk]))


@require_POST
def stop(request: SignedInRequest, run_id: int) -> HttpResponse:
    runs.stop_run(get_object_or_404(selectors.runs(request.user), pk=run_id))
    return done()


@require_POST
def resume(request: SignedInRequest, run_id: int) -> HttpResponse:
    runs.resume_run(get_object_or_404(selectors.runs(request.user), pk=run_id))
    return done()


@require_POST
def execute(request: SignedInRequest, round_id: int) -> HttpResponse:
    runs.execute_round(get_object_or_404(selectors.rounds(request.user), pk=round_id))
    return done()


@require_POST
def take_candidate(request: SignedInRequest, round_id: int, place: int) -> HttpResponse:
    runs.take_candidate(request.user, get_object_or_404(selectors.rounds(request.user), pk=round_id), place)
    return done()


@require_POST
def run_formula(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    runs.run_own_program(request.user, question, cleaned(FormulaForm(request.POST))["formula"])
    return done()


@require_POST
def run_edited(request: SignedInRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    runs.run_edited_program(request.user, round, cleaned(ProgramForm(request.POST))["program"])
    return done()
