"""What a person does with a training. `tutor.finetuning.training_tasks` moves it through its stages."""

import secrets
import shutil
from dataclasses import dataclass, field
from functools import partial

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.records import to_json
from progressive.training.recipe import USUAL_HELD_OUT, USUAL_SOLVED, Recipe
from progressive.training.split import Split
from tutor import data_folder
from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.finetuning import datasets
from tutor.finetuning.models import AutomaticTraining, Training, TrainingTrial
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.language_models import adapters, fitting
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import activated_adapters, local_name, plain_config

TRAINING_TASK = "training"
CHECK_TASK = "training-check"
COUNT_TASK = "count-examples"


@dataclass(frozen=True)
class Plan:
    """`model` is a local model's name; empty means the solving model. The counts are questions to test on."""

    model: str = ""
    recipe: Recipe = field(default_factory=Recipe)
    held_out: int = USUAL_HELD_OUT
    solved: int = USUAL_SOLVED
    activate_if_better: bool = False


def start_training(user: User | None, plan: Plan, *, automatic: bool = False) -> Training:
    if user:
        require_administrator(user)
    if reason := fitting.obstacle():
        raise Refusal(_("%s So it cannot train one either.") % reason)
    solving = plain_config(Purpose.SOLVING)
    if solving.uses_server and not plan.model:
        raise Refusal(
            _(
                "The solving model is on a server, and ProgTutor can train only a model on this computer. "
                "Name a local model to train, or export the examples and train with the server's own tools."
            )
        )
    if next(datasets.examples(Split.TRAIN), None) is None:
        raise Refusal(
            _(
                "There is no example to train on yet. Correct some of the model's failures first, on several "
                "wordings: one in five is held out."
            )
        )
    training = Training(
        name=f"{timezone.localdate()}-{secrets.token_hex(3)}",
        started_by=user,
        automatic=automatic,
        model=plan.model or local_name(solving),
        recipe=to_json(plan.recipe),
        most_held_out=plan.held_out,
        most_solved=plan.solved,
        activate_if_better=plan.activate_if_better,
    )
    _run(training)
    return training


@transaction.atomic
def cancel_training(training: Training) -> None:
    """Its checkpoint is kept, so that it can go on."""
    jobs.cancel(TRAINING_TASK, training.pk)
    if not stop(training.pk, Training.Status.CANCELLED):
        raise Refusal(_("This training is no longer running."))


@transaction.atomic
def resume_training(training: Training) -> None:
    training = Training.objects.select_for_update().get(pk=training.pk)
    if not training.is_stopped:
        raise Refusal(_("This training has not stopped, so there is nothing to go on with."))
    training.status, training.reason = Training.Status.RUNNING, ""
    _run(training)


def stop(training_id: int, status: Training.Status, reason: str = "") -> bool:
    adapters.announce()
    running = Training.objects.filter(pk=training_id, status=Training.Status.RUNNING)
    return bool(running.update(status=status, reason=reason, seconds_left=None))


@transaction.atomic
def delete_training(training: Training) -> None:
    """With its adapter. Runs keep the adapter's name."""
    training = Training.objects.select_for_update().get(pk=training.pk)
    if training.is_running:
        raise Refusal(_("This training is still running. Cancel it first."))
    if training.adapter:
        if activated_adapters()[:1] == [training.adapter]:
            raise Refusal(_("This adapter is in use. Roll it back first."))
        training.adapter.delete()
    unfinished = Training.objects.filter(rival=training.name).exclude(stage=Training.Stage.FINISHED)
    TrainingTrial.objects.filter(training__in=unfinished, adapter=training.name).delete()
    unfinished.update(rival="")
    for folder in (training.folder, data_folder.adapter(training.name)):
        transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))
    training.delete()
    adapters.announce()


@transaction.atomic
def set_automatic(user: User, setting: AutomaticTraining) -> None:
    require_administrator(user)
    setting.save()
    check_later()


def check_later() -> None:
    """Have a job see whether enough new examples wait, if the administrator has asked for that."""
    if AutomaticTraining.objects.filter(enabled=True).exists():
        jobs.cancel(CHECK_TASK, 0)  # One that is under way may have counted already.
        jobs.enqueue(CHECK_TASK, 0, Job.Priority.TRAINING)


def count_examples() -> None:
    jobs.enqueue(COUNT_TASK, 0)


def _run(training: Training) -> None:
    try:
        with transaction.atomic():
            training.save()
            jobs.enqueue(TRAINING_TASK, training.pk, Job.Priority.TRAINING)
            adapters.announce()
    except IntegrityError:
        raise Refusal(_("Another training is running. Wait for it, or cancel it.")) from None
