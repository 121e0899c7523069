"""The whole school's judged programs, for training the verifier. Only the command line reads this."""

from collections.abc import Iterator
from dataclasses import replace

from progressive.loop import Judge
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.labelling import labelled_by_key
from tutor.workspace.keys import approved_key
from tutor.workspace.models import Run

_SOLVED_VERSION = "question__solution__question_version"


def judged_programs() -> Iterator[Example]:
    """A teacher's judgments come last, so that they outweigh the key's on the same program."""
    by_teachers: list[Example] = []
    runs = Run.objects.filter(question__deleted=None, version__sheet__isnull=True)
    runs = runs.select_related("version", _SOLVED_VERSION)
    for run in runs.prefetch_related("rounds").iterator(chunk_size=200):
        problem, state = run.problem, run.state
        # A key that has since been changed may have been wrong.
        if problem.key != run.question.key or not problem.key:
            problem = replace(problem, key=approved_key(run.question, run.version))
        standing = state.standing
        if standing and standing.answer and standing.judgment and not problem.key:
            accepted = standing.judgment.accepted and standing.judgment.judge is Judge.TEACHER
            problem = replace(problem, key=standing.answer.text if accepted else "")
        for round in state.rounds:
            if round.execution and round.judgment and round.judgment.judge is Judge.TEACHER:
                by_teachers.append(
                    Example(problem.text, round.program, round.execution, round.judgment.accepted)
                )
            elif round.execution and problem.key:
                yield from labelled_by_key(problem, round.program, round.execution)
            for other in round.ranking.others if round.ranking and problem.key else ():
                yield from labelled_by_key(problem, other.program, other.execution)
    yield from by_teachers
