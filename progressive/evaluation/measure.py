"""Answers one question under one set-up."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from progressive.backends.base import Backend, Listener, ModelUnavailable, Request
from progressive.cost import Cost
from progressive.evaluation.outcome import WRONG_ANSWER, Judging, Outcome, outcome_of
from progressive.evaluation.rows import Row
from progressive.loop import Rules, State, Status
from progressive.marking import Verdict, final_answer, mark
from progressive.problem import Problem
from progressive.program.execution import ErrorKind
from progressive.prompts import direct_messages
from progressive.ranking.rankers import RANKERS
from progressive.reasoning import without_reasoning
from progressive.running import run_program
from progressive.solver import drive, drive_recorded


@dataclass(frozen=True)
class Method:
    """A set-up with all its rules. `most_candidates` cuts a row's recorded programs short."""

    name: str
    rules: Rules
    direct: bool = False
    most_candidates: int | None = None

    def needs_model(self, row: Row) -> bool:
        return self.direct or not row.candidates or RANKERS[self.rules.ranker].needs_scorer


def warm_up(methods: Iterable[Method]) -> None:
    """Starts the marker and the sandbox, whose seconds would be charged to whichever set-up came first."""
    problem = Problem("What is 1 plus 1?", "2")
    mark(problem.key, "2.0", problem.marking, question=problem.text)
    if not all(method.direct for method in methods):
        run_program("const answer = 1 + 1;", problem)


def measure(row: Row, method: Method, backend: Backend | None, listener: Listener) -> Outcome:
    """Its seconds are the clock's. Raises `ModelUnavailable`: an outage is not a wrong answer."""
    started = time.perf_counter()
    if method.direct:
        assert backend is not None
        outcome = answer_directly(row.problem, backend, listener)
    else:
        outcome = outcome_of(_solve(row, method, backend, listener), row.problem)
    return replace(outcome, cost=replace(outcome.cost, seconds=time.perf_counter() - started))


def answer_directly(problem: Problem, backend: Backend, listener: Listener) -> Outcome:
    reply = backend.generate(Request(direct_messages(problem.text)), listener)
    answer = final_answer(without_reasoning(reply.text))
    cost = Cost.of([reply])
    if not answer:
        failure = ErrorKind.CUT_OFF if reply.cut_off else ErrorKind.NO_ANSWER
        return Outcome(Judging.NONE, None, False, (False,), failures=(failure.value,), cost=cost)
    verdict = mark(problem.key, answer, problem.marking, question=problem.text).verdict
    right = verdict is Verdict.CORRECT
    return Outcome(
        Judging.NONE,
        answer,
        right,
        by_round=(right,),
        any_right=right,
        failures=(WRONG_ANSWER,) if verdict is Verdict.INCORRECT else (),
        unmarked=verdict in {Verdict.UNDECIDED, Verdict.UNREADABLE},
        cost=cost,
    )


def _solve(row: Row, method: Method, backend: Backend | None, listener: Listener) -> State:
    if row.candidates:
        programs = row.candidates[: method.most_candidates]
        return drive_recorded(programs, method.rules, row.problem, backend, listener)
    state = drive(State(method.rules), row.problem, backend, listener)
    if state.status is Status.PAUSED:
        raise ModelUnavailable(state.reason)
    return state
