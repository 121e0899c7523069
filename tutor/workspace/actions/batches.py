"""Solve all. A batch's job only starts runs; each run that comes to rest queues that job again."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from progressive import loop
from progressive.records import from_json, to_json
from tutor.accounts.models import User
from tutor.jobs.queues import Queue
from tutor.jobs.selectors import worker_count
from tutor.workspace import review, topics
from tutor.workspace.actions import runs
from tutor.workspace.models import Batch

Status = Batch.Status
# For each worker. A local model writes them in one pass, and sets them aside when a person asks.
_AT_ONCE = 4


@transaction.atomic
def solve_all(user: User, notebook: Notebook) -> Batch:
    Notebook.objects.select_for_update().get(pk=notebook.pk)
    if notebook.batches.filter(status__in=Batch.OPEN).exists():
        raise Refusal(_("This notebook is already being solved."))
    questions = list(review.unsolved(user, notebook).values_list("pk", flat=True))
    if not questions:
        raise Refusal(_("Every question in this notebook has been tried already."))
    rules = replace(runs.rules_of(user), wait_for_execute=False)
    batch = notebook.batches.create(started_by=user, rules=to_json(rules), total=len(questions))
    rows = Batch.waiting.through
    rows.objects.bulk_create(rows(batch=batch, question_id=question) for question in questions)
    advance(batch.pk)
    return batch


@transaction.atomic
def advance(batch_id: int) -> None:
    """Start the next runs; or pause, if the model is down; or finish."""
    batch = Batch.objects.select_for_update().select_related("notebook").get(pk=batch_id)
    if batch.status != Status.RUNNING:
        return None
    if batch.notebook.deleted:
        return _halt(batch, Status.CANCELLED)
    if stalled := batch.runs.filter(status=loop.Status.PAUSED).first():
        return _halt(batch, Status.PAUSED, stalled.reason)
    at_once = _AT_ONCE * max(1, worker_count(Queue.BATCH))
    working = batch.runs.filter(status__in=loop.EFFECTS).count()
    while working < at_once and (question := batch.waiting.first()):
        batch.waiting.remove(question)
        # It may have been deleted, moved or solved since the batch began.
        if review.unsolved(batch.started_by, batch.notebook).filter(pk=question.pk).exists():
            runs.start_run(batch.started_by, question, from_json(loop.Rules, batch.rules), batch)
            working += 1
    return _set(batch, Status.RUNNING if working else Status.DONE)


@transaction.atomic
def pause(batch: Batch, reason: str = "") -> None:
    _halt(_locked(batch, Status.RUNNING), Status.PAUSED, reason)


@transaction.atomic
def resume(batch: Batch, *, skip: int | None = None) -> None:
    """`skip` is a run to give up. So is one whose question has been edited, deleted or solved meanwhile."""
    batch = _locked(batch, Status.PAUSED)
    _set(batch, Status.RUNNING)
    unsolved = review.unsolved(batch.started_by, batch.notebook)
    for run in batch.runs.filter(status=loop.Status.PAUSED):
        question = unsolved.filter(pk=run.question_id).first() if run.pk != skip else None
        if question and vars(question)["latest_run"] == run.pk:
            runs.resume_run(run)
            continue
        runs.stop_run(run)
        if question:
            batch.waiting.add(question)
    advance(batch.pk)


@transaction.atomic
def cancel(batch: Batch) -> None:
    """What has been solved is kept."""
    _halt(_locked(batch, *Batch.OPEN), Status.CANCELLED)


def _locked(batch: Batch, *statuses: str) -> Batch:
    current = Batch.objects.select_for_update().filter(pk=batch.pk, status__in=statuses).first()
    if current is None:
        raise Refusal(_("That has already happened. The page now shows where the solving stands."))
    return current


def _halt(batch: Batch, status: Batch.Status, reason: str = "") -> None:
    _set(batch, status, reason)
    if status is Status.PAUSED:
        for run in batch.runs.filter(status__in=loop.EFFECTS):
            runs.record_or_refuse(run, loop.Paused(_("Solve all is paused.")), "")
    else:
        batch.waiting.clear()
        for run in batch.runs.filter(status__in=[*loop.EFFECTS, loop.Status.PAUSED]):
            runs.stop_run(run)


def _set(batch: Batch, status: Batch.Status, reason: str = "") -> None:
    batch.status, batch.reason = status, reason
    batch.save(update_fields=["status", "reason"])
    topics.announce_notebook(batch.notebook)
