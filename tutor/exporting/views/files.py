from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from notebooks_app import selectors
from notebooks_app.formats.handout import Space
from notebooks_app.refusal import Refusal
from tutor.accounts.selectors import SignedInRequest
from tutor.exporting.choice import listing, questions_of, summary_of
from tutor.exporting.files import SUFFIXES, Order, write_file
from tutor.exporting.formats import FORMATS
from tutor.exporting.forms import ExportForm
from tutor.pages.downloads import download


@require_safe
def export(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    """The page, or with `format` the file."""
    notebook = get_object_or_404(selectors.notebooks(request.user), pk=notebook_id)
    form = ExportForm(request.GET, request.user, notebook)
    if form.is_valid() and "format" in request.GET:
        try:
            return _file(request, form, request.GET["format"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"notebook": notebook, "form": form, "summary": summary_of(form.chosen)}
    if request.headers.get("HX-Request"):
        return render(request, "exporting/summary.html", context)
    return render(request, "exporting/export.html", {**context, "formats": FORMATS})


@require_safe
def question_numbers(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(selectors.notebooks(request.user), pk=notebook_id)
    page = Paginator(listing(notebook), 100).get_page(request.GET.get("page"))
    return render(request, "exporting/numbers.html", {"page": page, "questions": questions_of(list(page))})


def _file(request: SignedInRequest, form: ExportForm, name: str) -> HttpResponse:
    if name not in SUFFIXES:
        raise Http404
    data = form.cleaned_data
    order = Order(form.notebook, form.choice, data["title"], Space(data["space"]), private=data["private"])
    file = write_file(request.user, order, name)
    return download(file.data, file.title, file.suffix, file.content_type)
