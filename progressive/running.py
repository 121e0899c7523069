"""Runs a program on a problem, and applies the checks that need no key."""

from dataclasses import replace

from progressive.backends.base import Reply
from progressive.languages import language_of
from progressive.marking import Verdict, mark_result
from progressive.problem import Problem
from progressive.program.execution import ErrorKind, Execution, Finding, FindingKind, ProgramError
from progressive.ranking.candidates import Candidate


def run_program(
    program: str, problem: Problem, *, reply: Reply | None = None, recompute: bool = True
) -> Candidate:
    """`reply` is where the program came from.

    The second calculation is the slow check, so a candidate that may not be chosen goes without it.
    """
    language = language_of(problem)
    if not program:
        kind = ErrorKind.CUT_OFF if reply and reply.cut_off else ErrorKind.NO_PROGRAM
        return Candidate(program, Execution(error=ProgramError(kind, language.say(kind.value))))
    ran = language.run(program, problem, recompute)
    said = language.answer_in_words(reply.text) if reply else ""
    if said and ran.answer and _differs(said, ran, problem):
        message = f"In words the model reached {said[:60]}, but its program gives {ran.answer.text[:60]}."
        findings = (*ran.execution.findings, Finding(FindingKind.DIFFERS_FROM_WORDS, message))
        return replace(ran, execution=replace(ran.execution, findings=findings))
    return ran


def _differs(said: str, ran: Candidate, problem: Problem) -> bool:
    """The words stand as a key, so a rounding or another form is no difference."""
    assert ran.execution.answer is not None
    settings = replace(problem.marking, decimal_comma=False, other_answers=(), required_form=None)
    return (
        mark_result(said, ran.execution.answer, settings, question=problem.text).verdict is Verdict.INCORRECT
    )
