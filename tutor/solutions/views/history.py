from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app.models import SolutionVersion
from notebooks_app.solutions.selectors import solution_of, verified_version
from tutor.accounts.selectors import SignedInRequest
from tutor.solutions import selectors
from tutor.solutions.comparison import differences
from tutor.workspace.actions import drafts


def page(request: SignedInRequest, question_id: int) -> HttpResponse:
    """Shows one version, and how a later one or the draft differs from it."""
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    versions = SolutionVersion.objects.filter(solution__question=question).select_related("question_version")
    versions = versions.order_by("-number")

    def asked(name: str) -> SolutionVersion | None:
        number = request.GET.get(name, "")
        return versions.filter(number=number).first() if number.isdecimal() and len(number) < 10 else None

    shown, other = asked("version") or versions.first(), asked("with") or solution_of(question)
    context = {
        "tab": "history",
        "question": question,
        "page": Paginator(versions, 10).get_page(request.GET.get("page")),
        "numbers": versions.values_list("number", flat=True),
        "in_force": verified_version(question),
        "shown": shown,
        "other": other,
        "differences": differences(shown, other) if shown and other else [],
    }
    return render(request, "solutions/history.html", context)


@require_POST
def restore(request: SignedInRequest, question_id: int, number: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    solution = drafts.restore(
        request.user, question, get_object_or_404(SolutionVersion, solution__question=question, number=number)
    )
    if solution.is_approved_for(question):
        message = _("Version %s is now the draft. Students get it when you publish it.")
    else:
        message = _("Version %s is now the draft. It needs an approval before it can be published.")
    messages.info(request, message % number)
    return redirect("solution", question_id)
