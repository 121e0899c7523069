from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from notebooks_app import selectors as notebooks
from notebooks_app.actions.imports import NAME_CHARS
from notebooks_app.formats.readers import NO_CHOICES
from notebooks_app.formats.roles import Role
from notebooks_app.formats.source import whole_number
from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from progressive.limits import UPLOAD_BYTES
from tutor.accounts.selectors import SignedInRequest
from tutor.importing import actions, files, selectors
from tutor.importing.forms import NameForm, UploadForm, choices_from
from tutor.importing.preview import listing
from tutor.pages.forms import cleaned


def upload(request: SignedInRequest) -> HttpResponse:
    notebook = _chosen_notebook(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            kept = actions.keep_upload(request.user, form.source())
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            is_archive = selectors.read_upload(kept, NO_CHOICES).is_archive
            query = {"notebook": notebook.pk} if notebook and not is_archive else None
            return redirect(reverse("import-preview", args=[kept.pk], query=query))
    elif (edited := _uuid(request.GET.get("edit", ""))) and (
        pasted := selectors.uploads(request.user).filter(pk=edited, name="").first()
    ):
        form.initial["text"] = bytes(pasted.data).decode()
    limits = {"limit": UPLOAD_BYTES, "paste_limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE}
    return render(request, "importing/upload.html", {"form": form, "notebook": notebook, **limits})


@require_safe
def preview(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    kept = selectors.uploads(request.user).filter(pk=upload_id).first()
    if kept is None:
        return render(request, "importing/gone.html", status=404)
    file, notebook = selectors.read_upload(kept, choices_from(request.GET)), _chosen_notebook(request)
    name = request.GET.get("name", "").strip()[:NAME_CHARS] or file.name
    plan = files.plan(file, notebook or name, request.user)
    context = {
        "upload": kept,
        "file": file,
        "plan": plan,
        "notebook": notebook,
        "name": name,
        "roles": Role.choices,
    }
    context |= listing(file.reading, plan, request.GET) | {"notebooks": notebooks.notebooks(request.user)}
    return render(request, "importing/preview.html", context)


@require_POST
def confirm(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    kept = selectors.uploads(request.user).filter(pk=upload_id).first()
    if kept is None:
        return render(request, "importing/gone.html", status=404)
    file = selectors.read_upload(kept, choices_from(request.POST))
    destination = _chosen_notebook(request) or cleaned(NameForm(request.POST))["name"] or file.name
    imported = actions.confirm_upload(kept, file, destination)
    count = len(imported.plan.items)
    done = ngettext("Imported %s question.", "Imported %s questions.", count) % f"{count:,}"
    messages.success(request, done if count else _("Every question was already there."))
    for note in imported.notes:
        messages.info(request, note)
    return redirect("review", imported.notebook.pk)


@require_POST
def cancel(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    actions.discard_upload(get_object_or_404(selectors.uploads(request.user), pk=upload_id))
    notebook = _chosen_notebook(request)
    return redirect(reverse("import", query={"notebook": notebook.pk} if notebook else None))


@require_safe
def image(request: SignedInRequest, upload_id: UUID, digest: str) -> HttpResponse:
    kept = get_object_or_404(selectors.uploads(request.user), pk=upload_id)
    if not (found := selectors.read_upload(kept, choices_from(request.GET)).reading.images.get(digest)):
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(found.data), content_type=found.content_type, headers=headers)


def _chosen_notebook(request: SignedInRequest) -> Notebook | None:
    chosen = request.POST.get("notebook", request.GET.get("notebook", ""))
    return get_object_or_404(notebooks.notebooks(request.user), pk=whole_number(chosen)) if chosen else None


def _uuid(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
