"""Runs a program on a problem, and applies the checks that need no key."""

from dataclasses import replace

from progressive.marking import round_result
from progressive.problem import Problem
from progressive.program.checks import check_against_question, check_program
from progressive.program.execution import ErrorKind, Execution, ProgramError
from progressive.question_numbers import with_decimal_points
from progressive.ranking.candidates import Candidate
from progressive.sandbox import shared_sandbox
from progressive.teacher_checks import failed_checks


def run_program(
    program: str, problem: Problem, *, cut_off: bool = False, recompute: bool = True
) -> Candidate:
    """The second calculation is the slow check, so a candidate that may not be chosen goes without it."""
    if not program:
        if cut_off:
            error = ProgramError(ErrorKind.CUT_OFF, "The reply was cut off before the program ended.")
        else:
            error = ProgramError(ErrorKind.NO_PROGRAM, "The reply holds no JavaScript program.")
        return Candidate(program, Execution(error=error))
    sandbox = shared_sandbox()
    execution = sandbox.execute(program)
    if execution.answer is None:
        return Candidate(program, execution)
    answer = round_result(execution.answer, problem.marking)
    question = with_decimal_points(problem.text) if problem.marking.decimal_comma else problem.text
    if recompute:
        findings = check_program(question, program, execution, sandbox)
    else:
        findings = check_against_question(question, program)
    findings += failed_checks(problem.checks, problem.text, problem.marking, program, answer)
    return Candidate(program, replace(execution, findings=tuple(dict.fromkeys(findings))), answer)
