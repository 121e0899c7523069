from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app.actions import sharing
from notebooks_app.actions.copying import copy_notebook
from notebooks_app.selectors import notebooks, own_notebooks
from tutor.accounts.selectors import SignedInRequest
from tutor.exporting.choice import listing, summary_of
from tutor.exporting.forms import CopyForm, ShareForm
from tutor.exporting.selectors import teachers_to_share_with


def share(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    user, adding = request.user, request.method == "POST"
    notebook = get_object_or_404(own_notebooks(user) if adding else notebooks(user), pk=notebook_id)
    teachers = teachers_to_share_with(user, notebook)
    form = ShareForm(request.POST if adding else None, teachers)
    if form.is_valid():
        sharing.share(notebook, form.cleaned_data["colleague"])
        messages.success(request, _("Shared with %s.") % form.cleaned_data["colleague"])
        return redirect("share", notebook.pk)
    context = {
        "notebook": notebook,
        "form": form,
        "is_owner": own_notebooks(user).filter(pk=notebook.pk).exists(),
        "colleagues": notebook.colleagues.all(),
        "has_others": teachers.exists(),
    }
    return render(request, "exporting/share.html", context)


@require_POST
def unshare(request: SignedInRequest, notebook_id: int, user_id: int) -> HttpResponse:
    """The owner takes the notebook back from a colleague, or a colleague leaves it."""
    user, leaving = request.user, user_id == request.user.pk
    notebook = get_object_or_404(notebooks(user) if leaving else own_notebooks(user), pk=notebook_id)
    if colleague := notebook.colleagues.filter(pk=user_id).first():
        sharing.stop_sharing(notebook, colleague)
        if leaving:
            messages.success(request, _("You have left “%s”.") % notebook)
            return redirect("workspace")
        messages.success(request, _("%s no longer has this notebook.") % colleague)
    return redirect("share", notebook.pk)


def copy(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks(request.user), pk=notebook_id)
    name = _("%s (copy)") % Truncator(notebook.name).chars(180)
    form = CopyForm(request.POST or None, initial={"name": name})
    if form.is_valid():
        made = copy_notebook(request.user, notebook, form.cleaned_data["name"])
        messages.success(request, _("This is your copy of “%s”.") % notebook)
        return redirect("notebook", made.pk)
    context = {"notebook": notebook, "form": form, "summary": summary_of(listing(notebook))}
    return render(request, "exporting/copy.html", context)
