"""Turns programs for a question into labelled examples for the verifier."""

from progressive.marking import Verdict, mark_result
from progressive.problem import Problem
from progressive.program.execution import Execution
from progressive.ranking.verifier.examples import Example


def labelled_by_key(problem: Problem, program: str, execution: Execution) -> list[Example]:
    """One that fails is wrong. There is no example where the key is missing or cannot decide."""
    if not program or (execution.answer and not problem.key):
        return []
    verdict = Verdict.INCORRECT
    if execution.answer:
        verdict = mark_result(problem.key, execution.answer, problem.marking, question=problem.text).verdict
    if verdict not in {Verdict.CORRECT, Verdict.INCORRECT}:
        return []
    return [Example(problem.text, program, execution, verdict is Verdict.CORRECT)]
