"""One step of each stage of a training. Each may be done again after a crash."""

import math
import shutil
import time
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from progressive.backends.base import Listener, Progress
from progressive.backends.config import ModelConfig
from progressive.evaluation.measure import measure
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.rows import Row
from progressive.problem import Problem
from progressive.records import from_json, to_json
from progressive.training import comparing, process
from progressive.training.comparing import Finding
from progressive.training.recipe import Recipe
from progressive.training.reports import Course
from progressive.training.split import Split
from tutor import data_folder
from tutor.finetuning import datasets
from tutor.finetuning.actions.trainings import check_later
from tutor.finetuning.models import Training, TrainingTrial
from tutor.finetuning.selectors.trainings import sides
from tutor.jobs.registry import Commit
from tutor.language_models import adapter_files, adapters, backends
from tutor.language_models.selectors import activated_adapters, local_model
from tutor.usage.meter import Charge
from tutor.usage.models import Activity

_REDRAW_SECONDS = 1.0


def gather(training: Training, listener: Listener) -> Commit:
    """Fixes the examples, so that those which come later do not spoil the checkpoint."""
    listener.on_progress(Progress(_("Gathering the examples.")))
    digests = [example.digest for example in datasets.examples(Split.TRAIN)]
    model = training.model or local_model()
    return partial(_move_on, training, stage=Training.Stage.LEARNING, model=model, examples=digests)


def learn(training: Training, listener: Listener) -> Commit:
    data_folder.remove_all_but(training.folder.parent, Training.objects.values_list("name", flat=True))
    chosen = set(training.examples)
    examples = [example for example in datasets.examples(Split.TRAIN) if example.digest in chosen]
    recipe, curve = from_json(Recipe, training.recipe), _Curve(training, listener)
    trained = process.train(training.model, examples, recipe, training.folder, listener, curve.follow)
    problems = [
        *((True, to_json(problem)) for problem in datasets.held_out_problems(training.most_held_out)),
        *((False, to_json(problem)) for problem in datasets.solved_problems(training.most_solved)),
    ]

    def commit() -> bool:
        rival = next((old.name for old in activated_adapters()[:1] if old.model == training.model), "")
        # Model by model, so that each is loaded once.
        TrainingTrial.objects.bulk_create(
            TrainingTrial(training=training, adapter=name, held_out=held_out, problem=problem)
            for name in dict.fromkeys(["", rival, training.name])
            for held_out, problem in problems
        )
        adapter = adapter_files.store(training.name, training.model, training.folder)
        transaction.on_commit(partial(shutil.rmtree, training.folder, ignore_errors=True))
        return _move_on(
            training,
            stage=Training.Stage.COMPARING,
            adapter=adapter,
            rival=rival,
            result=to_json(trained),
            losses=trained.losses,
            steps=len(trained.losses),
            seconds_left=None,
        )

    return commit


def compare(training: Training, listener: Listener) -> Commit:
    """One question, under one of the models."""
    waiting = training.trials.filter(outcome__isnull=True)
    trial = waiting.first()
    if trial is None:
        return partial(_finish, training)
    config, total, left = _config(training, trial.adapter), training.trials.count(), waiting.count()
    still_needed = False
    try:
        backend, _info = backends.prepare(config, listener, Charge(None, Activity.TESTING))
        words = (
            _("Solving with the adapter %s.") % trial.adapter
            if trial.adapter
            else _("Solving with no adapter.")
        )
        listener.on_progress(Progress(words, 1 - left / total))
        row = Row(from_json(Problem, trial.problem))
        outcome = measure(row, comparing.METHOD, backend, Listener(cancel=listener.cancel, can_wait=True))
        still_needed = waiting.filter(adapter=trial.adapter).count() > 1
    finally:
        if not still_needed:
            backends.release(config)
    return partial(_record, training, trial, outcome)


class _Curve:
    """Shows the loss and the time left as they come."""

    def __init__(self, training: Training, listener: Listener) -> None:
        self._row = Training.objects.filter(
            pk=training.pk, status=Training.Status.RUNNING, stage=Training.Stage.LEARNING
        )
        self._listener = listener
        self._drawn = -math.inf

    def follow(self, course: Course) -> None:
        done = len(course.losses)
        words = _("Training: %(done)s of %(steps)s steps.") % {"done": done, "steps": course.steps}
        if done:
            words += " " + _("The loss is %.3f.") % course.losses[-1]
        self._listener.on_progress(Progress(words, done / course.steps))
        if time.monotonic() - self._drawn > _REDRAW_SECONDS:
            self._drawn = time.monotonic()
            self._row.update(losses=course.losses, steps=course.steps, seconds_left=course.seconds_left)
            adapters.announce()


def _config(training: Training, adapter: str) -> ModelConfig:
    return ModelConfig(training.model, adapter=str(data_folder.adapter(adapter)) if adapter else "")


def _record(training: Training, trial: TrainingTrial, outcome: Outcome) -> bool:
    training.trials.filter(pk=trial.pk).update(outcome=to_json(outcome), problem=None)
    times = training.trials.filter(outcome__isnull=False).values_list("outcome__cost__seconds", flat=True)
    left = training.trials.count() - len(times)
    return _move_on(training, seconds_left=left * sum(times) / len(times) if times else None)


def _finish(training: Training) -> bool:
    *rivals, new = sides(training).values()
    finding, reason = comparing.finding(new, rivals), ""
    if training.activate_if_better and finding is Finding.BETTER and training.adapter:
        in_use = [adapter.name for adapter in activated_adapters()[:1]]
        reason = adapters.obstacle(training.adapter)
        if in_use and in_use[0] not in (training.rival, training.name):
            reason = _("Another adapter has come into use meanwhile, and this one was not tested against it.")
        if not reason:
            adapters.activate(training.adapter)
    ending = {"stage": Training.Stage.FINISHED, "status": Training.Status.DONE, "seconds_left": None}
    _move_on(training, finding=finding, reason=reason, **ending)
    check_later()
    return False


def _move_on(training: Training, **changes: object) -> bool:
    Training.objects.filter(pk=training.pk).update(**changes)
    adapters.announce()
    return True
