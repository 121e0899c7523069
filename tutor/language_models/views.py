from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts.selectors import SignedInRequest, require_administrator
from tutor.jobs.selectors import jobs_by_subject
from tutor.language_models import actions, selectors
from tutor.language_models.forms import ModelForm
from tutor.language_models.models import Purpose, Source


def model_settings(request: SignedInRequest) -> HttpResponse:
    require_administrator(request.user)
    sections = []
    for purpose in Purpose:
        posted = request.POST.get("purpose") == purpose
        form = ModelForm(
            selectors.choice_for(purpose), request.build_absolute_uri("/"), request.POST if posted else None
        )
        if form.is_valid():
            choice = actions.choose_model(request.user, purpose, form.cleaned_data["source"], form.config)
            if "test" in request.POST:
                actions.start_test(request.user, choice)
            dropped = _("Saved. The stored key was for another server, so it has been removed.")
            messages.success(request, dropped if form.leaves_key_behind else _("Saved."))
            return redirect("model-settings")
        sections.append({"form": form, **_status(purpose)})
    return render(request, "language_models/settings.html", {"sections": sections})


def status(request: SignedInRequest, purpose: str) -> HttpResponse:
    require_administrator(request.user)
    return render(request, "language_models/status.html", {"section": _status(_purpose(purpose))})


@require_POST
def stop_test(request: SignedInRequest, purpose: str) -> HttpResponse:
    actions.stop_test(request.user, _purpose(purpose))
    return HttpResponse(status=204)


def badge(request: SignedInRequest) -> HttpResponse:
    return render(request, "language_models/badge.html")


def _purpose(name: str) -> Purpose:
    if name not in Purpose.values:
        raise Http404
    return Purpose(name)


def _status(purpose: Purpose) -> dict[str, object]:
    choice = selectors.choice_for(purpose)
    choice_id, unset = choice.pk or 0, purpose is Purpose.STRONGER and choice.source == Source.SAME
    job = jobs_by_subject(actions.TEST_TASK, [choice_id]).get(choice_id)
    return {"purpose": purpose, "model": selectors.model_in_use(purpose), "job": job, "unset": unset}
