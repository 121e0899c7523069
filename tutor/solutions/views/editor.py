from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from notebooks_app.actions import solutions as actions
from notebooks_app.formats.sheets.workbook import write_solution
from notebooks_app.formats.tables import XLSX_TYPE
from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import solution_of
from progressive.solutions.checks import errors_in, warnings_in
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.downloads import download
from tutor.pages.forms import cleaned
from tutor.solutions import selectors
from tutor.solutions.forms import PublishForm, WordingForm, as_typed
from tutor.workspace.withdrawals import is_disputed


def page(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    if solution_of(question) is None:
        return render(request, "solutions/none.html", {"question": question, "tab": "solution"})
    return render(request, "solutions/editor.html", _context(request, question))


@require_POST
def save(request: SignedInRequest, question_id: int) -> HttpResponse:
    """Answers with the draft as it now stands, and with the parts of the page that show it."""
    questions = selectors.questions(request.user)
    actions.save_wording(get_object_or_404(questions, pk=question_id), **cleaned(WordingForm(request.POST)))
    context = _context(request, get_object_or_404(questions, pk=question_id))
    parts = {
        name: render_to_string(f"solutions/{name}.html", context, request)
        for name in ("standing", "preview", "problems", "buttons")
    }
    return JsonResponse({"script": context["typed"], "parts": parts})


@require_POST
def write_by_hand(request: SignedInRequest, question_id: int) -> HttpResponse:
    actions.write_by_hand(request.user, get_object_or_404(selectors.questions(request.user), pk=question_id))
    return redirect("solution", question_id)


@require_POST
def publish(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    try:
        version = actions.publish(
            request.user, question, seen_revision=cleaned(PublishForm(request.POST))["revision"]
        )
    except Refusal as refusal:
        messages.error(request, _("Not published. %s") % refusal)
        return redirect("solution", question_id)
    following = selectors.next_draft(request.user, question) if "next" in request.POST else None
    if following:
        messages.success(request, _("Published “%s”.") % question)
    else:
        messages.success(request, _("Published as version %s.") % version.number)
    return redirect("solution", (following or question).pk)


@require_POST
def withdraw(request: SignedInRequest, question_id: int) -> HttpResponse:
    actions.withdraw(get_object_or_404(selectors.questions(request.user), pk=question_id))
    messages.info(request, _("Withdrawn. Students do not get this solution until you publish it again."))
    return redirect("solution", question_id)


@require_safe
def workbook(request: SignedInRequest, question_id: int) -> HttpResponse:
    """The draft as a spreadsheet of live formulas."""
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    try:
        if (solution := solution_of(question)) is None:
            raise Refusal(_("This question has no worked solution yet. Solve it and approve the run first."))
        return download(write_solution(solution.basis, solution.script), str(question), ".xlsx", XLSX_TYPE)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("solution", question_id)


def _context(request: SignedInRequest, question: Question) -> dict[str, object]:
    solution = question.solution
    script, basis, worked = solution.script, solution.basis, solution.worked
    is_untouched = not solution.computed and not any(text.strip() for text in script.texts)
    errors = [] if is_untouched else errors_in(script, basis)
    return {
        "tab": "solution",
        "question": question,
        "solution": solution,
        "typed": as_typed(script),
        "worked": worked,
        "steps": list(zip(script.steps, worked.steps, strict=True)),
        "problems": errors + warnings_in(script, basis),
        "is_blocked": bool(errors),
        "is_untouched": is_untouched,
        "is_outdated": not solution.is_approved_for(question),
        "is_disputed": is_disputed(solution),
        "next_draft": selectors.next_draft(request.user, question),
        "other_drafts": selectors.other_drafts(request.user, question).count(),
    }
