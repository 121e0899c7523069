"""Carries out the loop's effects: calls the model, runs the program, and marks against the key."""

from collections.abc import Sequence
from dataclasses import replace

from progressive import generating, loop
from progressive.backends.base import Backend, Listener, ModelUnavailable
from progressive.languages import language_of
from progressive.loop import Effect, Event, Judge, Judgment, Rules, State
from progressive.marking import Mark, Verdict
from progressive.problem import Problem
from progressive.running import run_program

__all__ = ["Problem", "drive", "drive_recorded", "mark_round", "perform"]


def drive(state: State, problem: Problem, backend: Backend | None, listener: Listener) -> State:
    """Go on until the run ends or has to wait. A run with a given program needs no back end."""
    while state.effect:
        state = loop.advance(state, perform(state, problem, backend, listener))
    return state


def drive_recorded(
    programs: Sequence[str], rules: Rules, problem: Problem, backend: Backend | None, listener: Listener
) -> State:
    """A run of one round, in which `programs` stand in for sampling. Raises `ModelUnavailable`."""
    start = State(replace(rules, max_r=1, max_h=0))
    chosen = generating.choose_among(programs, rules, problem, backend, listener)
    return drive(loop.advance(start, chosen), problem, None, listener)


def perform(state: State, problem: Problem, backend: Backend | None, listener: Listener) -> Event:
    """Carry out the state's one effect. Raises `Cancelled` if the listener cancels."""
    if state.effect is Effect.EXECUTE:
        round = state.rounds[-1]
        ran = run_program(round.program, problem, reply=round.reply)
        return loop.Executed(ran.execution, ran.answer)
    if state.effect is Effect.MARK:
        return _mark(state, problem)
    assert state.effect is Effect.GENERATE
    assert backend is not None
    write = generating.review if state.reviewing else generating.generate
    try:
        return write(state, problem, backend, listener)
    except ModelUnavailable as outage:
        return loop.Paused(str(outage))


def _mark(state: State, problem: Problem) -> Event:
    round = state.standing
    assert round is not None
    if round.blocked:
        return loop.Deferred(round.blocked.message)
    mark = mark_round(round, problem)
    if mark.verdict is Verdict.UNDECIDED:
        return loop.Deferred(mark.reason)
    return loop.Judged(round.number, Judgment(mark.verdict is Verdict.CORRECT, Judge.KEY, mark.reason))


def mark_round(round: loop.Round, problem: Problem) -> Mark:
    """How a round that ran compares with the key, or with the reference formula."""
    assert round.execution is not None
    return language_of(problem).mark(round.program, round.execution, problem)
