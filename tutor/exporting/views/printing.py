from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from notebooks_app.formats.handout import Space
from notebooks_app.refusal import Refusal
from notebooks_app.selectors import notebooks
from tutor.accounts.selectors import SignedInRequest
from tutor.exporting import selectors
from tutor.exporting.choice import questions_of, summary_of
from tutor.exporting.copies import check_size, printing
from tutor.exporting.forms import PrintForm
from tutor.exporting.handouts import handout_of
from tutor.exporting.papers import Sheet, papers


@require_safe
def print_view(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks(request.user), pk=notebook_id)
    form = PrintForm(request.GET, request.user, notebook)
    sheet = next((sheet for sheet in Sheet if sheet == request.GET.get("sheet")), Sheet.WORKSHEET)
    context = {"notebook": notebook, "form": form, "sheet": sheet, "sheets": list(Sheet)}
    if form.is_valid():
        try:
            context |= _printed(form, sheet)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "exporting/print.html", context)


def _printed(form: PrintForm, sheet: Sheet) -> dict[str, object]:
    data = form.cleaned_data
    check_size(len(form.chosen))
    students = list(selectors.students(data["classroom"])) if data["classroom"] else []
    if data["classroom"] and not students:
        raise Refusal(_("%s has no students yet. Choose a number of copies instead.") % data["classroom"])
    numbered = list(questions_of(form.chosen))
    questions = [question for _number, question in numbered]
    handout = handout_of(form.notebook, numbered, data["title"], Space(data["space"]))
    printed = printing(handout, questions, count=data["copies"], students=students, numbers_set=data["set"])
    addresses = {
        figure.digest: reverse("question-image", args=[question.pk, figure.digest])
        for question in questions
        for figure in question.shown_figures
    }
    return {
        "summary": summary_of(form.chosen),
        "printed": printed,
        "papers": papers(printed.copies, sheet, addresses.__getitem__),
    }
