"""The whole school's judged programs, for training the verifier. Only the command line reads this."""

from collections.abc import Iterator
from dataclasses import replace

from progressive.loop import Judge
from progressive.problem import Problem
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.labelling import labelled_by_key
from progressive.training.rows import Distinct
from tutor.workspace.keys import approved_key
from tutor.workspace.models import Round, Run
from tutor.workspace.models.withdrawal import subject_of
from tutor.workspace.withdrawals import Withdrawn

_SOLVED_VERSION = "question__solution__question_version"


def judged_programs() -> Iterator[Example]:
    """A teacher's judgments come last, so that they outweigh the key's on the same program.

    A program that has been withdrawn is not given as right, unless a teacher has accepted it since.
    """
    by_teachers: list[Example] = []
    withdrawn, distinct = Withdrawn(), Distinct()
    runs = Run.objects.filter(question__deleted=None, version__sheet__isnull=True)
    runs = runs.select_related("version", _SOLVED_VERSION).prefetch_related("rounds")
    for run in runs.iterator(chunk_size=200):
        which = run.first_copy or run.pk
        for round, example, by_teacher in _labelled(run):
            subject = subject_of(run.version, example.program)
            if by_teacher:
                void = withdrawn.overrules(subject, round.judged or round.created, round.judged_by_id)
            else:
                void = subject in withdrawn
            is_new = distinct.is_new((which, round.created, example.program, example.correct, by_teacher))
            if is_new and not (example.correct and void):
                if by_teacher:
                    by_teachers.append(example)
                else:
                    yield example
    yield from by_teachers


def _labelled(run: Run) -> Iterator[tuple[Round, Example, bool]]:
    """Each with its round, and with whether a teacher gave the label."""
    problem = _with_best_key(run)
    for stored in run.rounds.all():
        round = stored.record
        if round.execution and not round.blocked:
            if round.judgment and round.judgment.judge is Judge.TEACHER:
                yield stored, Example(problem.text, round.program, round.execution, round.accepted), True
            elif problem.key:
                for example in labelled_by_key(problem, round.program, round.execution):
                    yield stored, example, False
        for other in round.ranking.others if round.ranking and problem.key else ():
            for example in labelled_by_key(problem, other.program, other.execution):
                yield stored, example, False


def _with_best_key(run: Run) -> Problem:
    problem, standing = run.problem, run.state.standing
    # A key that has since been changed may have been wrong.
    if problem.key != run.question.key or not problem.key:
        problem = replace(problem, key=approved_key(run.question, run.version))
    if standing and standing.answer and standing.judgment and not (problem.key or standing.blocked):
        accepted = standing.judgment.accepted and standing.judgment.judge is Judge.TEACHER
        problem = replace(problem, key=standing.answer.text if accepted else "")
    return problem
