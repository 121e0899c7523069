"""Runs a program on a problem, and applies the checks that need no key."""

from progressive.languages import language_of
from progressive.problem import Problem
from progressive.program.execution import ErrorKind, Execution, ProgramError
from progressive.ranking.candidates import Candidate


def run_program(
    program: str, problem: Problem, *, cut_off: bool = False, recompute: bool = True
) -> Candidate:
    """The second calculation is the slow check, so a candidate that may not be chosen goes without it."""
    language = language_of(problem)
    if not program:
        kind = ErrorKind.CUT_OFF if cut_off else ErrorKind.NO_PROGRAM
        return Candidate(program, Execution(error=ProgramError(kind, language.say(kind.value))))
    return language.run(program, problem, recompute)
