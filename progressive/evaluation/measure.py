from collections.abc import Sequence
from dataclasses import dataclass

from progressive import loop, score
from progressive.backends.base import Backend, Listener, ModelUnavailable, Request
from progressive.evaluation.rows import Row
from progressive.loop import Rules, State, Status
from progressive.marking import Verdict, final_answer, mark
from progressive.prompts import direct_messages
from progressive.reasoning import without_reasoning
from progressive.solver import drive, mark_round


@dataclass(frozen=True)
class Outcome:
    """`state` is None for a direct answer, which has no rounds."""

    answer: str | None
    verdict: Verdict
    state: State | None = None

    @property
    def correct(self) -> bool:
        return self.verdict is Verdict.CORRECT


@dataclass(frozen=True)
class Report:
    total: int
    correct: int
    accuracy: float
    mean_prog: float | None
    mean_vprog: float | None
    seconds: float


def solve_row(row: Row, rules: Rules, backend: Backend | None, listener: Listener) -> Outcome:
    """Raises `ModelUnavailable` where the run pauses: an outage is not a wrong answer."""
    start = loop.given_program(row.candidates[0], rules.judge) if row.candidates else State(rules)
    state = drive(start, row.problem, backend, listener)
    if state.status is Status.PAUSED:
        raise ModelUnavailable(state.reason)
    round = state.standing
    if round is None or round.answer is None:
        return Outcome(None, Verdict.INCORRECT, state)
    return Outcome(round.answer.text, mark_round(round, row.problem).verdict, state)


def answer_directly(row: Row, backend: Backend, listener: Listener) -> Outcome:
    problem = row.problem
    reply = backend.generate(Request(direct_messages(problem.text)), listener)
    answer = final_answer(without_reasoning(reply.text))
    if not answer:
        return Outcome(None, Verdict.INCORRECT)
    return Outcome(answer, mark(problem.key, answer, problem.marking, question=problem.text).verdict)


def summarise(outcomes: Sequence[Outcome], judge: loop.Judge, seconds: float) -> Report:
    states = [outcome.state for outcome in outcomes if outcome.state]
    correct = sum(outcome.correct for outcome in outcomes)
    # With no judge only the failed runs have a ProG, and their mean would say nothing.
    mean_prog = score.mean_prog(states) if judge is loop.Judge.KEY else None
    return Report(
        len(outcomes), correct, correct / len(outcomes), mean_prog, score.mean_vprog(states), seconds
    )
