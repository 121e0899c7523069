"""What an import has just stored may be a copy of what is here. It then follows that, and never leads it."""

from collections.abc import Sequence
from datetime import datetime

from notebooks_app.models import Question, WorkedSolution
from progressive import loop
from tutor.finetuning.models import Failure
from tutor.workspace.actions.runs import hold, judge_of, recheck
from tutor.workspace.models import Run
from tutor.workspace.staleness import approved_round
from tutor.workspace.withdrawals import revoked_among

_BATCH = 500


def join_runs(runs: Sequence[Run]) -> None:
    """A run is known by the microsecond at which it started, and by the words that it solved."""
    known = Run.objects.select_related("version").only("created", "version__text")
    for start in range(0, len(runs), _BATCH):
        some = runs[start : start + _BATCH]
        wanted = {(run.created, run.version.text) for run in some}
        alike: dict[tuple[datetime, str], list[Run]] = {}
        for run in known.filter(created__in={run.created for run in some}):
            alike.setdefault((run.created, run.version.text), []).append(run)
        copied = []
        for which in wanted:
            if len(copies := alike[which]) > 1:
                for run in copies:
                    run.first_copy = copies[0].pk
                copied += copies
        Run.objects.bulk_update(copied, ["first_copy"], batch_size=_BATCH)
        _follow_dismissals({run.first_copy for run in copied}, {run.pk for run in some})


def hold_revoked(solutions: Sequence[WorkedSolution]) -> set[int]:
    """Returns the questions whose approval has been taken back since the archive was written."""
    stored = WorkedSolution.objects.select_related(
        "question", "question_version", "published__question_version"
    )
    revoked = revoked_among(stored.in_bulk([each.pk for each in solutions]).values())
    for solution, program in revoked:
        hold(solution.question, program)
    return {solution.question_id for solution, _program in revoked}


def run_again(question: Question) -> None:
    """Give the review queue what the held draft's program comes to now."""
    solution = WorkedSolution.objects.get(question=question)
    if not (question.deleted or question.by_hand):
        state = loop.given_program(solution.program, judge_of(question))
        recheck(None, question, state, approved_round(solution), model=solution.model)


def _follow_dismissals(first_copies: set[int | None], new_runs: set[int]) -> None:
    failures = Failure.objects.filter(round__run__first_copy__in=first_copies)
    first: dict[tuple[int | None, datetime], datetime | None] = {}
    for pk, dismissed, run, first_copy, created in failures.values_list(
        "pk", "dismissed", "round__run", "round__run__first_copy", "round__created"
    ):
        standing = first.setdefault((first_copy, created), dismissed)
        if run in new_runs and standing != dismissed:
            Failure.objects.filter(pk=pk).update(dismissed=standing)
