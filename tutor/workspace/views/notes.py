from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app import selectors as notebooks
from notebooks_app.actions import notes as actions
from notebooks_app.models import Question
from tutor.accounts.roles import for_teachers_and_students
from tutor.accounts.selectors import SignedInRequest
from tutor.pages import markdown
from tutor.pages.forms import cleaned
from tutor.pages.responses import done
from tutor.workspace import clippings, selectors, topics
from tutor.workspace.forms import NoteForm


@require_POST
def save(request: SignedInRequest, question_id: int) -> HttpResponse:
    """Answers with the note as it now stands. With no edit, this is how a tab catches up."""
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    edit = cleaned(NoteForm(request.POST))
    text = actions.save_note(request.user, question, **edit)
    if edit["text"] != edit["base"]:
        topics.announce_note(request.user.pk, question.pk)
    return JsonResponse({"text": text})


@for_teachers_and_students
@require_POST
def preview(request: SignedInRequest) -> HttpResponse:
    return HttpResponse(markdown.render(cleaned(NoteForm(request.POST))["text"]))


@require_POST
def keep_program(request: SignedInRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    return _keep(request, round.run.question, clippings.program_clipping(round.record))


@require_POST
def keep_answer(request: SignedInRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    return _keep(request, round.run.question, clippings.answer_clipping(round.record))


@require_POST
def keep_explanation(request: SignedInRequest, explanation_id: int) -> HttpResponse:
    explanation = get_object_or_404(
        selectors.explanations(request.user).exclude(reply=None), pk=explanation_id
    )
    return _keep(request, explanation.question, explanation.text)


def _keep(request: SignedInRequest, question: Question, clipping: str) -> HttpResponse:
    actions.add_to_note(request.user, question, clipping)
    topics.announce_note(request.user.pk, question.pk)
    return done(_("Saved to your notes."))
