"""Starting and steering comparisons.

Those that are running take turns, and only the one whose turn it is has a job. So however many there are,
they hold one worker and put one request at a time in front of a person in chat.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.models import Notebook, QuestionVersion
from notebooks_app.parts import problem_of
from notebooks_app.refusal import Refusal
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Outcome
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.scores import topics
from tutor.scores.comparisons import selectors
from tutor.scores.models import ComparedQuestion, Comparison, ResultColumns, Trial

Status = Comparison.Status


@dataclass(frozen=True)
class Tried:
    question: ComparedQuestion
    setup: int
    outcome: Outcome


def start(user: User, notebook: Notebook, methods: Sequence[Method], most: int | None = None) -> Comparison:
    """On the notebook's first `most` questions that have keys, as they now read."""
    questions = list(selectors.comparable(user).filter(notebook=notebook)[:most])
    if not questions:
        raise Refusal(_("No question in this notebook has a key. Add keys, or choose another notebook."))
    found = QuestionVersion.objects.filter(question__notebook=notebook).values_list(
        "question", "number", "pk"
    )
    versions = {(question, number): pk for question, number, pk in found}
    frozen = [
        (versions[question.pk, question.version], to_json(problem_of(question)))
        for question in questions
        if (question.pk, question.version) in versions
    ]
    with transaction.atomic():
        Notebook.objects.select_for_update().get(pk=notebook.pk)
        if notebook.comparisons.filter(status__in=Comparison.OPEN).exists():
            raise Refusal(_("This notebook already has a comparison under way. Let it finish, or cancel it."))
        setups = [to_json(method) for method in methods]
        comparison = notebook.comparisons.create(started_by=user, setups=setups, size=len(frozen))
        ComparedQuestion.objects.bulk_create(
            ComparedQuestion(comparison=comparison, number=number, version_id=version, problem=problem)
            for number, (version, problem) in enumerate(frozen, 1)
        )
        _set(comparison, Status.RUNNING)
    return comparison


@transaction.atomic
def record(comparison: Comparison, tried: Tried | None) -> bool:
    """Store a trial, or pass over one whose question is gone. Returns whether it has the next turn too."""
    if tried:
        outcome = tried.outcome
        columns = ResultColumns().of(outcome)
        Trial.objects.create(
            question=tried.question, setup=tried.setup, answer=outcome.answer or "", **columns
        )
        comparison.notice = outcome.notice or comparison.notice
    comparison.done += 1
    comparison.last_turn = timezone.now()
    if comparison.done >= comparison.total:
        comparison.status = Status.DONE
    comparison.save()
    topics.announce(comparison.notebook, topics.COMPARISON_TASK)
    following = _next_in_turn()
    if following and following != comparison.pk:
        jobs.enqueue(topics.COMPARISON_TASK, following, Job.Priority.BATCH)
    return following == comparison.pk


@transaction.atomic
def set_aside(comparison_id: int) -> bool:
    """For one whose notebook has been deleted. It can go on if the notebook is restored."""
    Comparison.objects.filter(pk=comparison_id).update(status=Status.PAUSED)
    jobs.cancel(topics.COMPARISON_TASK, comparison_id)
    _give_turn()
    return False


@transaction.atomic
def pause(comparison_id: int, reason: str = "") -> None:
    _set(_halted(comparison_id, Status.RUNNING), Status.PAUSED, reason)


@transaction.atomic
def resume(comparison_id: int) -> None:
    _set(_halted(comparison_id, Status.PAUSED), Status.RUNNING)


@transaction.atomic
def cancel(comparison_id: int) -> None:
    """The results so far are kept."""
    _set(_halted(comparison_id, *Comparison.OPEN), Status.CANCELLED)


@transaction.atomic
def delete(comparison_id: int) -> None:
    comparison = _halted(comparison_id, Status.DONE, Status.CANCELLED)
    topics.announce(comparison.notebook, topics.COMPARISON_TASK)
    comparison.delete()


def _halted(comparison_id: int, *statuses: str) -> Comparison:
    """Locked, and with no worker on it. The job goes first, since a worker locks the two in that order."""
    jobs.cancel(topics.COMPARISON_TASK, comparison_id)
    comparison = Comparison.objects.select_for_update().filter(pk=comparison_id, status__in=statuses).first()
    if comparison is None:
        raise Refusal(_("That has already happened. The page now shows where the comparison stands."))
    return comparison


def _set(comparison: Comparison, status: Comparison.Status, reason: str = "") -> None:
    comparison.status, comparison.reason = status, reason
    comparison.save(update_fields=["status", "reason"])
    topics.announce(comparison.notebook, topics.COMPARISON_TASK)
    _give_turn()


def _give_turn() -> None:
    taken = Job.objects.select_for_update().filter(task=topics.COMPARISON_TASK).first()
    if not taken and (following := _next_in_turn()):
        jobs.enqueue(topics.COMPARISON_TASK, following, Job.Priority.BATCH)


def _next_in_turn() -> int | None:
    running = Comparison.objects.filter(status=Status.RUNNING).order_by("last_turn", "pk")
    return running.values_list("pk", flat=True).first()
