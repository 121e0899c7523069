from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from notebooks_app import selectors
from notebooks_app.actions import notebooks as actions
from tutor.accounts.selectors import SignedInRequest
from tutor.workspace.forms import NotebookForm


def add(request: SignedInRequest) -> HttpResponse:
    form = NotebookForm(request.POST or None)
    if form.is_valid():
        return redirect("notebook", actions.add_notebook(request.user, **form.cleaned_data).pk)
    return render(request, "workspace/notebook_form.html", {"form": form})


def edit(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(selectors.own_notebooks(request.user), pk=notebook_id)
    form = NotebookForm(
        request.POST or None, initial={"name": notebook.name, "decimal_comma": notebook.decimal_comma}
    )
    if form.is_valid():
        if affected := actions.edit_notebook(notebook, **form.cleaned_data):
            warning = ngettext(
                "%s question has a number that is now read differently. Check it and its key.",
                "%s questions have numbers that are now read differently. Check them and their keys.",
                affected,
            )
            messages.warning(request, warning % affected)
        return redirect("notebook", notebook.pk)
    return render(request, "workspace/notebook_form.html", {"form": form, "notebook": notebook})


@require_POST
def delete(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(selectors.own_notebooks(request.user), pk=notebook_id)
    actions.delete(notebook)
    undo = reverse("restore-notebook", args=[notebook.pk])
    messages.info(request, _("Deleted the notebook “%s”.") % notebook, extra_tags=undo)
    return redirect("workspace")


@require_POST
def restore(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    actions.restore(get_object_or_404(selectors.deleted_notebooks(request.user), pk=notebook_id))
    return redirect("notebook", notebook_id)


def deleted(request: SignedInRequest) -> HttpResponse:
    context = {
        "notebooks": selectors.deleted_notebooks(request.user),
        "questions": Paginator(selectors.deleted_questions(request.user), 50).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "workspace/deleted.html", context)
