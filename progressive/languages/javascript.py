from dataclasses import replace
from itertools import accumulate

from progressive.examples import same_question
from progressive.languages.base import Language
from progressive.marking import Mark, mark_result, round_result
from progressive.marking.replies import stated_answer
from progressive.problem import Problem
from progressive.program.checks import check_against_question, check_program
from progressive.program.execution import Execution
from progressive.program.extract import extract_program
from progressive.prompts import fenced, solve_messages
from progressive.question_numbers import with_decimal_points
from progressive.ranking.candidates import Candidate
from progressive.ranking.contest import Prompt
from progressive.ranking.javascript import JAVASCRIPT, without_comments
from progressive.reasoning import without_reasoning
from progressive.sandbox import shared_sandbox
from progressive.teacher_checks import failed_checks


def _opening(problem: Problem) -> Prompt:
    examples = [solved for solved in problem.examples if not same_question(solved.question, problem.text)]
    return solve_messages(problem.text, decimal_comma=problem.marking.decimal_comma, approved=examples)


def _program_in(reply: str, cut_off: bool) -> str:
    return extract_program(reply, cut_off=cut_off) or ""


def _answer_in_words(reply: str) -> str:
    words, fence, _program = without_reasoning(reply).partition("```")
    return stated_answer(words) or "" if fence else ""


def _revision_in(reply: str, cut_off: bool, old: str) -> str:
    """A model that explains its program also quotes it, whole or in part. That is no revision."""
    new = _program_in(reply, cut_off) if "```" in without_reasoning(reply) else ""
    code = "".join(_statements(new))
    # A quotation ends where a statement does: `a * b` for `a * b + c` is a revision.
    quoted = any(so_far.endswith(code) for so_far in accumulate(_statements(old)))
    return new if not quoted and any(sign in code for sign in ("answer", "console.log")) else ""


def _statements(program: str) -> list[str]:
    return ["".join(piece.split()) for piece in without_comments(program).replace(";", "\n").split("\n")]


def _run(program: str, problem: Problem, recompute: bool) -> Candidate:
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


def _mark(program: str, execution: Execution, problem: Problem) -> Mark:
    assert execution.answer is not None
    return mark_result(problem.key, execution.answer, problem.marking, question=problem.text)


LANGUAGE = Language(
    phrases="feedback",
    opening=_opening,
    restated=lambda problem: _opening(problem)[-1].content,
    as_reply=fenced,
    program_in=_program_in,
    answer_in_words=_answer_in_words,
    revision_in=_revision_in,
    run=_run,
    mark=_mark,
    target=lambda problem: JAVASCRIPT,
)
