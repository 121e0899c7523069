import io
import zipfile

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app.refusal import Refusal
from progressive.backends.base import ModelUnavailable
from progressive.backends.local.adapters import FILES
from progressive.training.comparing import Finding
from tutor.accounts.selectors import SignedInRequest, require_administrator
from tutor.finetuning import findings, training_figures
from tutor.finetuning.actions import trainings as actions
from tutor.finetuning.models import Training
from tutor.finetuning.selectors import trainings as selectors
from tutor.finetuning.training_forms import AutomaticForm, TrainingForm
from tutor.jobs.estimates import time_left
from tutor.jobs.queues import Queue
from tutor.jobs.selectors import jobs_by_subject, worker_count
from tutor.language_models import adapter_files, adapters, fitting
from tutor.language_models.models import Adapter, Purpose
from tutor.language_models.selectors import activated_adapters, plain_config
from tutor.pages.downloads import download
from tutor.pages.responses import done


def overview(request: SignedInRequest) -> HttpResponse:
    require_administrator(request.user)
    posted, on_server = request.POST.get("form"), plain_config(Purpose.SOLVING).uses_server
    form = TrainingForm(request.POST if posted == "start" else None, on_server=on_server)
    automatic = AutomaticForm(request.POST if posted == "automatic" else None, selectors.automatic_training())
    if automatic.is_valid():
        actions.set_automatic(request.user, automatic.setting)
        messages.success(request, _("Saved."))
        return redirect("trainings")
    if form.is_valid():
        try:
            return redirect("training", actions.start_training(request.user, form.plan).pk)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    actions.count_examples()
    context = {"form": form, "automatic": automatic, "on_server": on_server, "obstacle": fitting.obstacle()}
    return render(request, "finetuning/trainings.html", context | _count(request) | _listing(request))


def example_count(request: SignedInRequest) -> HttpResponse:
    return render(request, "finetuning/example_count.html", _count(request))


def overview_part(request: SignedInRequest) -> HttpResponse:
    return render(request, "finetuning/trainings_live.html", _listing(request))


def page(request: SignedInRequest, training_id: int) -> HttpResponse:
    return render(request, "finetuning/training.html", _standing(_training(request, training_id)))


def part(request: SignedInRequest, training_id: int) -> HttpResponse:
    return render(request, "finetuning/training_live.html", _standing(_training(request, training_id)))


@require_POST
def cancel(request: SignedInRequest, training_id: int) -> HttpResponse:
    actions.cancel_training(_training(request, training_id))
    return done(_("Cancelled. You can continue it later."))


@require_POST
def resume(request: SignedInRequest, training_id: int) -> HttpResponse:
    actions.resume_training(_training(request, training_id))
    return done()


@require_POST
def delete(request: SignedInRequest, training_id: int) -> HttpResponse:
    actions.delete_training(_training(request, training_id))
    messages.success(request, _("The training has been deleted."))
    return redirect("trainings")


@require_POST
def activate(request: SignedInRequest, training_id: int) -> HttpResponse:
    adapters.activate(_adapter(request, training_id))
    return done(_("New runs now use this adapter."))


@require_POST
def roll_back(request: SignedInRequest, training_id: int) -> HttpResponse:
    adapters.roll_back(_adapter(request, training_id))
    stack = activated_adapters()
    return done(_("New runs now use %s.") % stack[0] if stack else _("New runs now use no adapter."))


def download_adapter(request: SignedInRequest, training_id: int) -> HttpResponse:
    adapter = _adapter(request, training_id)
    try:
        folder = adapter_files.on_disk(adapter.name)
    except ModelUnavailable as error:
        raise Refusal(str(error)) from error
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in FILES:
            archive.write(folder / name, name)
    return download(packed.getvalue(), f"adapter-{adapter.name}", ".zip", "application/zip")


def _training(request: SignedInRequest, training_id: int) -> Training:
    return get_object_or_404(selectors.trainings(request.user), pk=training_id)


def _adapter(request: SignedInRequest, training_id: int) -> Adapter:
    if adapter := _training(request, training_id).adapter:
        return adapter
    raise Refusal(_("This training has not made its adapter yet."))


def _count(request: SignedInRequest) -> dict[str, object]:
    # The job is read first: if it ends in between, the count is the new one.
    counting = bool(jobs_by_subject(actions.COUNT_TASK, [0]))
    return {"counting": counting, "count": selectors.example_count(request.user)}


def _in_use() -> dict[str, object]:
    stack = activated_adapters()
    if not stack:
        return {}
    job = jobs_by_subject(adapters.LOAD_TASK, [stack[0].pk]).get(stack[0].pk)
    return {"in_use": stack[0], "earlier": stack[1] if stack[1:] else None, "loading": job}


def _listing(request: SignedInRequest) -> dict[str, object]:
    page = Paginator(selectors.trainings(request.user), 20).get_page(request.GET.get("page"))
    return {"page": page, "headlines": [(each, _headline(each)) for each in page], **_in_use()}


def _standing(training: Training) -> dict[str, object]:
    context: dict[str, object] = {
        "training": training,
        "headline": _headline(training),
        "job": jobs_by_subject(actions.TRAINING_TASK, [training.pk]).get(training.pk),
        "time_left": time_left(training.seconds_left),
        "no_worker": training.is_running and not worker_count(Queue.TRAINING),
        "curve": training_figures.loss_curve(training),
        "obstacle": training.adapter and adapters.obstacle(training.adapter),
    }
    if training.finding:
        context |= {
            "explanation": findings.explanation(training),
            "sheet": training_figures.side_by_side(training),
        }
    return context | _in_use()


def _headline(training: Training) -> str:
    return findings.headline(Finding(training.finding)) if training.finding else ""
