"""A teacher's verdicts, from the chat or the review queue. Each answers 204 when all went well."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from notebooks_app import selectors as notebooks
from notebooks_app.actions.questions import keep_old_key
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import cleaned, number_in
from tutor.pages.responses import done
from tutor.workspace import review, selectors, topics
from tutor.workspace.actions import drafts, reviews
from tutor.workspace.forms import RejectForm, StepForm


@require_POST
def approve(request: SignedInRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    reviews.approve_round(request.user, round)
    if verified(notebooks.questions(request.user)).filter(pk=round.run.question_id).exists():
        return done(_("Approved. Students still get the earlier solution until you publish this one."))
    return done(_("Approved. Its worked solution is drafted."))


@require_POST
def undo_approval(request: SignedInRequest, round_id: int) -> HttpResponse:
    reviews.undo_approval(get_object_or_404(selectors.rounds(request.user), pk=round_id))
    return done(_("The approval is undone. The question is back in the review queue."))


@require_POST
def keep_key(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    keep_old_key(question, number_in(request.POST, "version"))
    topics.announce_question(question)
    return done(_("The key is in use again."))


@require_POST
def approve_selection(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    chosen = {int(pk) for pk in request.POST.getlist("round") if pk.isdecimal() and len(pk) < 19}
    if not chosen:
        raise Refusal(_("Tick the questions to approve first."))
    count = reviews.approve_rounds(request.user, review.tickable_rounds(request.user, notebook, chosen))
    message = ngettext("Approved %s question.", "Approved %s questions.", count) % count
    if count < len(chosen):
        raise Refusal(f"{message} {_('The others have changed meanwhile. Open each, and check it.')}")
    return done(message)


@require_POST
def reject(request: SignedInRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    reviews.reject_round(request.user, round, cleaned(RejectForm(request.POST))["reason"])
    return done()


@require_POST
def edit_step(request: SignedInRequest, round_id: int, place: int) -> HttpResponse:
    round = get_object_or_404(selectors.rounds(request.user), pk=round_id)
    reviews.edit_step(request.user, round, place, cleaned(StepForm(request.POST))["words"])
    return done()


@require_POST
def correct_key(request: SignedInRequest, round_id: int) -> HttpResponse:
    reviews.correct_key(request.user, get_object_or_404(selectors.rounds(request.user), pk=round_id))
    return done(_("The key is corrected, and the answer approved."))


@require_POST
def publish_all(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    outcome = drafts.publish_all(request.user, notebook)
    count = len(outcome.published)
    message = ngettext("Published %s worked solution.", "Published %s worked solutions.", count) % count
    if outcome.refused:
        return render(request, "workspace/review/left.html", {"outcome": outcome, "published": message})
    return done(message)
