"""Answers one question under one set-up."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from progressive.backends.base import Backend, Listener, ModelUnavailable, Request
from progressive.cost import Cost
from progressive.evaluation.likeness import likeness
from progressive.evaluation.outcome import WRONG_ANSWER, Judging, Outcome, outcome_of
from progressive.evaluation.rows import Row
from progressive.loop import Judge, Rules, State, Status
from progressive.marking import Mark, Verdict, final_answer, mark
from progressive.problem import Problem
from progressive.program.execution import ErrorKind, Value
from progressive.prompts import direct_messages
from progressive.prompts.formulas import outline
from progressive.ranking.models import RankingModels
from progressive.ranking.rankers import RANKERS
from progressive.reasoning import without_reasoning
from progressive.result import RunResult
from progressive.running import run_program
from progressive.solver import drive, drive_recorded
from progressive.spreadsheets import Spreadsheet, evaluate_formula
from progressive.spreadsheets.evaluating import mark_by_key
from progressive.spreadsheets.syntax import parse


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
    """Starts the marker, the sandbox and any verifier, so that no set-up is charged for their loading."""
    problem = Problem("What is 1 plus 1?", "2")
    mark(problem.key, "2.0", problem.marking, question=problem.text)
    for verifier in {method.rules.verifier for method in methods if not method.direct}:
        ran = run_program("const answer = 1 + 1;", problem)
        if verifier:
            RankingModels(None, verifier, Listener()).verify(problem.text, [ran])


def measure(row: Row, method: Method, backend: Backend | None, listener: Listener) -> Outcome:
    """Its seconds are the clock's. Raises `ModelUnavailable`: an outage is not a wrong answer."""
    started = time.perf_counter()
    if method.direct:
        assert backend is not None
        outcome = answer_directly(row.problem, backend, listener)
    elif row.reference:
        outcome = _measure_formula(row, method, backend, listener)
    else:
        outcome = outcome_of(_solve(row, method, backend, listener), row.problem)
    return replace(outcome, cost=replace(outcome.cost, seconds=time.perf_counter() - started))


def answer_directly(problem: Problem, backend: Backend, listener: Listener) -> Outcome:
    table = outline(problem.spreadsheet.table) if problem.spreadsheet else ""
    question = f"{table}\n{problem.text}" if table else problem.text
    reply = backend.generate(Request(direct_messages(question)), listener)
    answer = final_answer(without_reasoning(reply.text))
    cost = Cost.of([reply])
    if not answer:
        failure = ErrorKind.CUT_OFF if reply.cut_off else ErrorKind.NO_ANSWER
        return Outcome(Judging.NONE, None, False, (False,), failures=(failure.value,), cost=cost)
    verdict = _mark_words(answer, problem).verdict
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


def _mark_words(answer: str, problem: Problem) -> Mark:
    if problem.spreadsheet is None:
        return mark(problem.key, answer, problem.marking, question=problem.text)
    result = _reference_result(problem.spreadsheet)
    if key := result.text if result else problem.key:
        return mark_by_key(key, Value(answer), problem.marking, problem.text)
    return Mark(Verdict.UNDECIDED)


def _reference_result(sheet: Spreadsheet) -> Value | None:
    """None if it cannot be run. On no table, all formulas that read cells would agree."""
    result = evaluate_formula(sheet.reference, sheet.table).execution.answer if sheet.reference else None
    return result if result and (sheet.table or not parse(sheet.reference).areas()) else None


def _measure_formula(row: Row, method: Method, backend: Backend | None, listener: Listener) -> Outcome:
    """Where the reference cannot be run, only an exact match is right."""
    sheet = row.problem.spreadsheet
    assert sheet is not None
    executed = _reference_result(sheet) is not None
    if not executed:
        row = replace(row, problem=replace(row.problem, spreadsheet=Spreadsheet(sheet.table)))
    if not (executed or sheet.table):
        # A right formula can fail for want of its cells, and must not be sent back for that.
        method = replace(method, rules=replace(method.rules, max_r=1, max_h=0))
    state = _solve(row, method, backend, listener)
    like = likeness(RunResult.of(state).program or "", row.reference, executed=executed)
    outcome = replace(outcome_of(state, row.problem), likeness=like)
    if executed:
        return outcome
    return replace(
        outcome,
        judging=Judging.KEY if method.rules.judge is Judge.KEY else Judging.NONE,
        correct=like.exact,
        by_round=(like.exact,),
        any_right=like.exact,
        failures=(),
        prog=None,
        vprog=None,
    )


def _solve(row: Row, method: Method, backend: Backend | None, listener: Listener) -> State:
    if row.candidates:
        programs = row.candidates[: method.most_candidates]
        return drive_recorded(programs, method.rules, row.problem, backend, listener)
    state = drive(State(method.rules), row.problem, backend, listener)
    if state.status is Status.PAUSED:
        raise ModelUnavailable(state.reason)
    return state
