"""Keeps a `RunScore` for each run that counts. A change deletes the row, and a job makes it again."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from notebooks_app.models import Notebook, Question
from progressive.evaluation.outcome import Judging, Outcome, outcome_of
from progressive.loop import Status
from progressive.setups import name_of
from progressive.sheet_questions import with_key
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.jobs.registry import Commit
from tutor.scores import topics
from tutor.scores.keys import key_changed
from tutor.scores.models import ResultColumns, RunScore
from tutor.workspace.keys import approved_key
from tutor.workspace.models import Run

_AT_REST = (Status.SOLVED, Status.FAILED, Status.UNJUDGED)
_RUNS_A_STEP = 500
_SECONDS_A_STEP = 2.0


def uncounted(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.filter(origin=Run.Origin.MODEL, status__in=_AT_REST, score=None).order_by()


def recount(run: Run) -> None:
    RunScore.objects.filter(run=run).delete()
    if run.scored and run.status in _AT_REST:
        count_later([run.question.notebook_id])


@transaction.atomic
def count_later(notebook_ids: Iterable[int]) -> None:
    for notebook_id in notebook_ids:
        jobs.enqueue(topics.COUNTING_TASK, notebook_id, Job.Priority.UPKEEP)


def follow_key(question: Question) -> None:
    _flag_changed_keys(Run.objects.filter(question=question))


def follow_approval(question: Question) -> None:
    stale, _kinds = RunScore.objects.filter(question=question, judging=Judging.TEACHER).delete()
    if stale:
        count_later([question.notebook_id])


def count_some(notebook_id: int) -> Commit:
    """Marking what no one judged may take the sandbox, so call this outside a transaction."""
    waiting = uncounted(Run.objects.filter(question__notebook=notebook_id))
    runs = Run.objects.filter(pk__in=list(waiting.values_list("pk", flat=True)[:_RUNS_A_STEP]))
    before, deadline = _histories(runs), time.monotonic() + _SECONDS_A_STEP
    outcomes: dict[Run, Outcome] = {}
    whole = runs.select_related("version", "question__solution__question_version").prefetch_related("rounds")
    for run in whole:
        outcomes[run] = _outcome(run)
        if time.monotonic() > deadline:
            break

    def commit() -> bool:
        locked = set(runs.select_for_update().values_list("pk", flat=True))
        now, columns = _histories(runs), ResultColumns()
        RunScore.objects.bulk_create(
            (
                _score(run, outcome, columns)
                for run, outcome in outcomes.items()
                if run.pk in locked and now[run.pk] == before[run.pk] and run.status in _AT_REST
            ),
            ignore_conflicts=True,
        )
        _flag_changed_keys(runs)
        if notebook := Notebook.objects.filter(pk=notebook_id).first():
            topics.announce(notebook, topics.COUNTING_TASK)
        return waiting.exists()

    return commit


def _outcome(run: Run) -> Outcome:
    """With no key, the answer that a teacher approved marks whatever they did not judge.

    They often pass over a wrong answer and approve another program. Left out, it would flatter the model.
    """
    problem, key = run.problem, approved_key(run.question, run.version)
    if problem.has_key or not key:
        outcome = outcome_of(run.state, problem)
    else:
        outcome = replace(outcome_of(run.state, with_key(problem, key)), judging=Judging.TEACHER)
    # What the key cannot decide waits for a teacher, and until then is neither right nor wrong.
    return replace(outcome, correct=None, unmarked=False) if outcome.unmarked else outcome


def _histories(runs: QuerySet[Run]) -> dict[int, tuple[Any, ...]]:
    """Enough of each run to tell that it has changed: rounds are only ever added or judged."""
    found = runs.values("pk", "status", "question__solution__approved").annotate(
        count=Count("rounds"), judged=Max("rounds__judged")
    )
    return {run["pk"]: tuple(run.values()) for run in found.order_by()}


def _score(run: Run, outcome: Outcome, columns: ResultColumns) -> RunScore:
    return RunScore(
        run=run,
        question_id=run.question_id,
        day=run.created.date(),
        model=run.model_label,
        setup=name_of(run.state.rules),
        judging=outcome.judging,
        key_changed=False,
        **columns.of(outcome),
    )


def _flag_changed_keys(runs: QuerySet[Run]) -> None:
    changed = runs.filter(key_changed("version"))
    RunScore.objects.filter(run__in=changed, key_changed=False).update(key_changed=True)
    RunScore.objects.filter(run__in=runs, key_changed=True).exclude(run__in=changed).update(key_changed=False)
