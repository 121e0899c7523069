import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from progressive.training.recipe import (
    MOST_BATCH,
    MOST_EPOCHS,
    MOST_QUESTIONS,
    MOST_RANK,
    USUAL_HELD_OUT,
    USUAL_SOLVED,
    Recipe,
)
from tutor.cli import options, output
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from tutor.finetuning.actions.trainings import Plan
    from tutor.finetuning.models import Training
    from tutor.jobs.models import Job

_USUAL = Recipe()


def train(
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="A Hugging Face name or a folder.", show_default="the solving model"
        ),
    ] = "",
    epochs: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_EPOCHS, metavar="N", help="Passes over the examples.", show_default="2 or 3"
        ),
    ] = None,
    batch: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_BATCH, metavar="N", help="Examples in one step.", show_default="4 or 8"),
    ] = None,
    rank: Annotated[int, typer.Option(min=1, max=MOST_RANK, metavar="N", help="LoRA's rank.")] = _USUAL.rank,
    rate: Annotated[float, typer.Option(metavar="X", help="The highest learning rate.")] = _USUAL.rate,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32, metavar="N", help="For the random draws.")
    ] = _USUAL.seed,
    held_out: Annotated[
        int,
        typer.Option(min=0, max=MOST_QUESTIONS, metavar="N", help="The most held-out questions to test on."),
    ] = USUAL_HELD_OUT,
    solved: Annotated[
        int,
        typer.Option(min=0, max=MOST_QUESTIONS, metavar="N", help="The most solved questions to test on."),
    ] = USUAL_SOLVED,
    activate: Annotated[
        bool, typer.Option("--activate", help="Put the adapter into use if it proves better.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the last training, with the options that it had.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Train an adapter on the corrected failures, and test the local model with it and without it."""
    try:
        recipe = Recipe(rank, rate, epochs or 0, batch or 0, seed)
    except ValueError as error:
        raise typer.TyperException(str(error)) from error
    open_site()

    from notebooks_app.refusal import Refusal
    from tutor.cli import training_report
    from tutor.finetuning.actions.trainings import Plan
    from tutor.finetuning.models import Training

    try:
        job = _resumed() if resume else _started(Plan(model.strip(), recipe, held_out, solved, activate))
    except Refusal as refusal:
        raise typer.TyperException(str(refusal)) from refusal
    training = _follow(job)
    if training.status != Training.Status.DONE:
        reason = training.reason or f"The training is {training.status}."
        raise typer.TyperException(f"{reason} To go on with it: progtutor train --resume")
    training_report.show(training, as_json=json)


def _started(plan: "Plan") -> "Job":
    from django.db import transaction

    from tutor.finetuning.actions.trainings import start_training
    from tutor.finetuning.selectors.trainings import running_training

    if unfinished := running_training(None):
        raise typer.TyperException(
            f"The training {unfinished} is running, or was interrupted. Go on with it by progtutor train "
            "--resume, or cancel it on the Training page."
        )
    # Claimed before anyone else can see it, so that it is this command which does it and shows it.
    with transaction.atomic():
        return _claimed(start_training(None, plan))


def _resumed() -> "Job":
    from django.db import transaction

    from tutor.finetuning.actions.trainings import resume_training
    from tutor.finetuning.selectors.trainings import running_training, trainings

    if interrupted := running_training(None):
        return _claimed(interrupted)
    last = trainings(None).first()
    if last is None or not last.is_stopped:
        raise typer.TyperException("There is no unfinished training. Leave out --resume to start one.")
    with transaction.atomic():
        resume_training(last)
        return _claimed(last)


def _claimed(training: "Training") -> "Job":
    """The lease of a process that was killed takes a few seconds to run out."""
    from django.conf import settings

    from tutor.finetuning.actions.trainings import TRAINING_TASK
    from tutor.jobs import actions as jobs

    deadline = time.monotonic() + 1.2 * settings.LEASE_SECONDS
    while (job := jobs.claim(task=TRAINING_TASK, subject_id=training.pk)) is None:
        if time.monotonic() > deadline:
            raise typer.TyperException(f"Another process is running {training}. The Training page shows it.")
        time.sleep(0.2)
    return job


def _follow(job: "Job") -> "Training":
    from notebooks_app.refusal import Refusal
    from tutor.finetuning.actions.trainings import cancel_training
    from tutor.finetuning.selectors.trainings import trainings
    from tutor.jobs.worker import work

    row = trainings(None).filter(pk=job.subject_id)
    try:
        with output.progress_bars() as bars:
            work(job, output.stage_listener(bars))
    except KeyboardInterrupt:
        with suppress(Refusal):
            cancel_training(row.get())
        output.note("Stopped. To go on: progtutor train --resume")
        raise
    if training := row.first():
        return training
    raise typer.TyperException("The training was cancelled and deleted on the Training page.")
