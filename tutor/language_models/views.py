from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from progressive.backends.defaults import LOCAL_MODEL
from tutor.accounts.selectors import SignedInRequest, require_administrator
from tutor.jobs.selectors import jobs_by_subject
from tutor.language_models import actions, fitting, selectors
from tutor.language_models.forms import ModelForm, ServerForm
from tutor.language_models.models import Purpose, Source
from tutor.pages.responses import done


def welcome(request: SignedInRequest) -> HttpResponse:
    """Where the first account leads."""
    require_administrator(request.user)
    if selectors.is_chosen_by_variables():
        return redirect("workspace")
    purpose, posted = Purpose.SOLVING, request.POST if request.method == "POST" else None
    form = ServerForm(selectors.choice_for(purpose), request.build_absolute_uri("/"), posted)
    if form.is_valid():
        choice = actions.choose_model(request.user, purpose, Source.SERVER, form.config)
        actions.start_test(request.user, choice)
        return redirect("welcome")
    fits = fitting.fits()
    context = {
        "form": form,
        "section": _status(purpose),
        "obstacle": fitting.obstacle(),
        "best": fits[0],
        "fit": next((fit for fit in fits if not fit.is_too_large), fits[0]),
        "megabits": fitting.MEGABITS,
    }
    return render(request, "language_models/welcome.html", context)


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
    context = {
        "sections": sections,
        "fits": fitting.fits(),
        "obstacle": fitting.obstacle(),
        "recommended": LOCAL_MODEL,
        "set_by_variable": selectors.variable_in_charge(),
    }
    return render(request, "language_models/settings.html", context)


@require_POST
def use_local_model(request: SignedInRequest) -> HttpResponse:
    actions.use_local_model(request.user, request.POST.get("name", ""))
    return redirect("workspace" if "first" in request.POST else "model-settings")


@require_POST
def keep_model(request: SignedInRequest) -> HttpResponse:
    actions.keep_local_model(request.user)
    return done(_("Your model stays. Settings lists the others."))


@require_POST
def retry(request: SignedInRequest) -> HttpResponse:
    require_administrator(request.user)
    if (choice := selectors.choice_for(Purpose.SOLVING)).pk:
        actions.start_test(request.user, choice)
    return done()


def strip(request: SignedInRequest) -> HttpResponse:
    require_administrator(request.user)
    return render(request, "language_models/strip.html")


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
