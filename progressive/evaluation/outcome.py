"""What one run, or one direct answer, adds to a report. It is small, and can be stored with `records`."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from progressive import score
from progressive.cost import Cost
from progressive.evaluation.likeness import Likeness
from progressive.failures import failure_kind
from progressive.languages import language_of
from progressive.loop import Judge, Round, State, Status
from progressive.marking import Verdict
from progressive.problem import Problem
from progressive.program.execution import Execution

WRONG_ANSWER = "wrong_answer"


class Judging(StrEnum):
    """Who told the model that it was wrong. Results of different kinds are never added together."""

    NONE = "none"
    KEY = "key"
    TEACHER = "teacher"


@dataclass(frozen=True)
class Outcome:
    """`correct` is None where there is no key and no judgment yet.

    `by_round` says, for each round, whether the answer that stood after it was right. `any_right` counts
    the candidates that were not chosen too. `failures` has the kind of each round that went wrong.
    `unmarked` means that the key could not decide, which counts as wrong. A direct answer has no r or h.
    Only a row with a reference formula has a `likeness`. `sure` is `Round.is_sure` of the last answer.
    """

    judging: Judging
    answer: str | None
    correct: bool | None
    by_round: tuple[bool, ...] = ()
    any_right: bool = False
    failures: tuple[str, ...] = ()
    unmarked: bool = False
    r: int = 0
    h: int = 0
    tries_to_run: int = 0
    prog: float | None = None
    vprog: float | None = None
    programs: int = 0
    cost: Cost = field(default_factory=Cost)
    notice: str = ""
    likeness: Likeness | None = None
    sure: bool = False


def outcome_of(state: State, problem: Problem) -> Outcome:
    """The key marks whatever was not judged. That takes the sandbox, so store the result."""

    @cache
    def verdict(program: str, execution: Execution | None) -> Verdict | None:
        if execution is None or execution.answer is None:
            return Verdict.INCORRECT
        return language_of(problem).mark(program, execution, problem).verdict if problem.has_key else None

    def verdict_on(round: Round) -> Verdict | None:
        if round.judgment:
            return Verdict.CORRECT if round.judgment.accepted else Verdict.INCORRECT
        return verdict(round.program, round.execution)

    by_round: list[bool] = []
    for round in state.rounds:
        by_round.append(verdict_on(round) is Verdict.CORRECT if round.ran else by_round[-1:] == [True])
    rankings = [round.ranking for round in state.rounds if round.ranking]
    others = (verdict(one.program, one.execution) for ranking in rankings for one in ranking.others)
    standing = state.standing
    final = verdict_on(standing) if standing else Verdict.INCORRECT
    finished = state.status in {Status.SOLVED, Status.FAILED, Status.UNJUDGED}
    failures = [
        failure_kind(round) if round.faulty else WRONG_ANSWER
        for round in state.rounds
        if round.faulty or (round.ran and verdict_on(round) is Verdict.INCORRECT)
    ]
    return Outcome(
        judging=_judging(state, problem),
        answer=standing.answer.text if standing and standing.answer else None,
        correct=final is Verdict.CORRECT if finished and final else None,
        by_round=tuple(by_round),
        any_right=any(by_round) or Verdict.CORRECT in others,
        failures=tuple(failures),
        unmarked=final in {Verdict.UNDECIDED, Verdict.UNREADABLE},
        r=state.r,
        h=state.h,
        tries_to_run=score.tries_to_run(state),
        prog=score.prog(state),
        vprog=score.vprog(state),
        programs=sum(round.agreement.total if round.agreement else 1 for round in state.rounds),
        cost=Cost.of(round.cost for round in state.rounds),
        sure=bool(standing and standing.is_sure),
        notice=next((ranking.notice for ranking in rankings if ranking.notice), ""),
    )


def _judging(state: State, problem: Problem) -> Judging:
    if state.rules.judge is Judge.KEY:
        return Judging.KEY
    return Judging.NONE if problem.has_key and not state.h else Judging.TEACHER
