"""The R+H loop as a state machine. It does no I/O: `progressive.solver` carries out its effects.

    GENERATING --Generated--> EXECUTING, or READY if the run waits for Execute
    READY -----Released-----> EXECUTING
    EXECUTING --Executed----> GENERATING   a fault, and r < R; or an answer that the model is to review
                              MARKING      an answer, and the key judges
                              UNJUDGED     an answer, and a teacher judges
                              FAILED       a fault, r = R, and no program to stand
    GENERATING --Reviewed---> UNJUDGED     the model accepts its program
                              EXECUTING    it revises it, which is a fault and a new round
    MARKING ---Deferred-----> UNJUDGED
    MARKING, UNJUDGED --Judged--> SOLVED   accepted
                                  GENERATING   rejected, H left
                                  FAILED       rejected, none left
    SOLVED by the key --Judged--> the same, if a teacher rejects it
    SOLVED by a teacher --Retracted--> UNJUDGED
    any working state --Paused--> PAUSED;  any unfinished state --Stopped--> STOPPED
    PAUSED, STOPPED --Resumed--> where the run was

Any other event is refused with `IllegalStep`.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from progressive.backends.base import Message, Reply
from progressive.cost import Cost
from progressive.program.editing import StepEdit
from progressive.program.execution import Execution, Finding, Value
from progressive.ranking.candidates import Agreement, Ranking
from progressive.ranking.rankers import RANKERS

DEFAULT_R = 3
DEFAULT_H = 2
MOST_ROUNDS = 20
MOST_SAMPLES = 100


class Status(StrEnum):
    GENERATING = "generating"
    READY = "ready"
    EXECUTING = "executing"
    MARKING = "marking"
    UNJUDGED = "unjudged"
    SOLVED = "solved"
    FAILED = "failed"
    PAUSED = "paused"
    STOPPED = "stopped"


class Effect(StrEnum):
    GENERATE = "generate"
    EXECUTE = "execute"
    MARK = "mark"


EFFECTS = {Status.GENERATING: Effect.GENERATE, Status.EXECUTING: Effect.EXECUTE, Status.MARKING: Effect.MARK}


class FeedbackMode(StrEnum):
    SIMPLE = "simple"
    EXECUTION = "execution"
    EXPLAIN = "explain"
    TRACE = "trace"

    @property
    def explains(self) -> bool:
        return self in {FeedbackMode.EXPLAIN, FeedbackMode.TRACE}


class Judge(StrEnum):
    KEY = "key"
    TEACHER = "teacher"


@dataclass(frozen=True)
class Rules:
    """Each round chooses among at most `samples` programs. `verifier` is the folder that `lever` needs."""

    max_r: int = DEFAULT_R
    max_h: int = DEFAULT_H
    feedback: FeedbackMode = FeedbackMode.EXECUTION
    judge: Judge = Judge.TEACHER
    wait_for_execute: bool = False
    samples: int = 1
    ranker: str = "first"
    verifier: str = ""

    def __post_init__(self) -> None:
        if not (1 <= self.max_r <= MOST_ROUNDS and 0 <= self.max_h <= MOST_ROUNDS):
            raise ValueError(f"R must be from 1 to {MOST_ROUNDS}, and H from 0 to {MOST_ROUNDS}.")
        if not 1 <= self.samples <= MOST_SAMPLES:
            raise ValueError(f"The number of samples must be from 1 to {MOST_SAMPLES}.")
        if self.ranker not in RANKERS:
            raise ValueError(f'There is no ranker "{self.ranker}". Choose from {", ".join(RANKERS)}.')


@dataclass(frozen=True)
class Judgment:
    """A teacher can reject by an `edit`. `key_agreed` says that they overruled the key's acceptance."""

    accepted: bool
    judge: Judge
    reason: str = ""
    edit: StepEdit | None = None
    key_agreed: bool = False


@dataclass(frozen=True)
class Review:
    """The model's own look at a program that ran. A revision's prompt and reply are the next round's."""

    revised: bool
    prompt: tuple[Message, ...] = ()
    reply: Reply | None = None


@dataclass(frozen=True)
class Round:
    """One program. `answer` is the execution's answer, rounded where the question asks for that.

    With an `edit`, the model was given that edit's opening to continue. With a `ranking`, the program
    is the one chosen, and `reply` holds its text but the tokens and time of all the samples and their scores.
    """

    number: int
    prompt: tuple[Message, ...]
    reply: Reply
    program: str
    execution: Execution | None = None
    answer: Value | None = None
    judgment: Judgment | None = None
    edit: StepEdit | None = None
    ranking: Ranking | None = None
    review: Review | None = None

    @property
    def cost(self) -> Cost:
        return Cost.of(filter(None, [self.reply, self.review.reply if self.review else None]))

    @property
    def agreement(self) -> Agreement | None:
        return self.ranking.agreement if self.ranking else None

    @property
    def is_sure(self) -> bool:
        """Whether several programs were written, all give its answer, and no check has a doubt about it."""
        agreement = self.agreement
        is_agreed = agreement is not None and agreement.count == agreement.total > 1
        return is_agreed and self.execution is not None and not self.execution.findings

    @property
    def revised(self) -> bool:
        return self.review is not None and self.review.revised

    @property
    def ran(self) -> bool:
        return self.answer is not None

    @property
    def failed_checks(self) -> tuple[Finding, ...]:
        return tuple(f for f in self.execution.findings if f.goes_to_model) if self.execution else ()

    @property
    def blocked(self) -> Finding | None:
        """A finding that rules out accepting this round."""
        return (
            next((f for f in self.execution.findings if f.blocks_approval), None) if self.execution else None
        )

    @property
    def faulty(self) -> bool:
        """Whether this round counts as an error."""
        return self.execution is not None and (not self.ran or bool(self.failed_checks) or self.revised)

    @property
    def accepted(self) -> bool:
        return self.judgment is not None and self.judgment.accepted

    @property
    def rejected(self) -> bool:
        return self.judgment is not None and not self.judgment.accepted


@dataclass(frozen=True)
class State:
    """`reason` says why the run is paused, or why the key left the judgment to a teacher.

    A run with an `edit` starts from a step that a teacher rewrote in another run's program.
    """

    rules: Rules
    status: Status = Status.GENERATING
    rounds: tuple[Round, ...] = ()
    reason: str = ""
    edit: StepEdit | None = None

    @property
    def effect(self) -> Effect | None:
        """What to do next. None while the run waits for a person, and once it has ended."""
        return EFFECTS.get(self.status)

    @property
    def faults(self) -> int:
        return sum(round.faulty for round in self.rounds)

    @property
    def rejections(self) -> int:
        return sum(round.rejected for round in self.rounds)

    @property
    def r(self) -> int:
        return min(1 + self.faults, self.rules.max_r)

    @property
    def h(self) -> int:
        return sum(round.judgment is not None for round in self.rounds)

    @property
    def repairs_left(self) -> int:
        return self.rules.max_r - self.r

    @property
    def rejections_left(self) -> int:
        return max(0, self.rules.max_h - self.rejections)

    @property
    def standing(self) -> Round | None:
        """The last program that ran: the one that is judged."""
        return next((round for round in reversed(self.rounds) if round.ran), None)

    @property
    def reviewing(self) -> bool:
        """Whether the model is to accept or revise its last program: no key judges, and R allows a revision.

        It does not revise what grew from a teacher's edit.
        """
        if not (self.rounds and self.rules.feedback.explains and self.rules.judge is Judge.TEACHER):
            return False
        last = self.rounds[-1]
        fresh = last.ran and not (last.faulty or last.review or last.judgment or last.edit)
        return fresh and self.repairs_left > 0

    @property
    def awaits_teacher(self) -> Round | None:
        """The round that a teacher can still reject: one that is unjudged, or that only the key accepted."""
        round = self.standing
        by_key = round and round.judgment and round.judgment.judge is Judge.KEY
        return round if self.status is Status.UNJUDGED or (self.status is Status.SOLVED and by_key) else None

    @property
    def ended(self) -> bool:
        return self.status in {Status.SOLVED, Status.FAILED}


@dataclass(frozen=True)
class Generated:
    prompt: tuple[Message, ...]
    reply: Reply
    program: str
    edit: StepEdit | None = None
    ranking: Ranking | None = None


@dataclass(frozen=True)
class Reviewed:
    """`revision` is empty where the model accepts its program."""

    prompt: tuple[Message, ...]
    reply: Reply
    revision: str


@dataclass(frozen=True)
class Released:
    round: int


@dataclass(frozen=True)
class Executed:
    execution: Execution
    answer: Value | None


@dataclass(frozen=True)
class Judged:
    round: int
    judgment: Judgment


@dataclass(frozen=True)
class Retracted:
    round: int


@dataclass(frozen=True)
class Deferred:
    reason: str


@dataclass(frozen=True)
class Paused:
    reason: str


@dataclass(frozen=True)
class Stopped:
    pass


@dataclass(frozen=True)
class Resumed:
    pass


Event = (
    Generated | Reviewed | Released | Executed | Judged | Retracted | Deferred | Paused | Stopped | Resumed
)


class IllegalStep(Exception):
    """The event does not fit the state: it is stale, doubled or out of order."""


def given_program(program: str, judge: Judge) -> State:
    """The start of a run whose program comes from elsewhere, so that nothing can be re-prompted."""
    only = Round(1, prompt=(), reply=Cost().charged_to(Reply("")), program=program)
    return State(Rules(max_r=1, max_h=0, judge=judge), Status.EXECUTING, (only,))


def advance(state: State, event: Event) -> State:
    standing = state.standing
    match state.status, event:
        case Status.GENERATING, Generated(prompt, reply, program, edit, ranking) if not state.reviewing:
            new = Round(len(state.rounds) + 1, prompt, reply, program, edit=edit, ranking=ranking)
            return _settle(replace(state, rounds=(*state.rounds, new)))
        case Status.GENERATING, Reviewed(prompt, reply, revision) if state.reviewing:
            review = Review(revised=True) if revision else Review(False, prompt, reply)
            reviewed = _with_round(state, replace(state.rounds[-1], review=review))
            return advance(reviewed, Generated(prompt, reply, revision)) if revision else _settle(reviewed)
        case Status.READY, Released(number) if number == len(state.rounds):
            return replace(state, status=Status.EXECUTING)
        case Status.EXECUTING, Executed(execution, answer):
            return _settle(_with_round(state, replace(state.rounds[-1], execution=execution, answer=answer)))
        case Status.MARKING | Status.UNJUDGED, Judged(n, judgment) if standing and n == standing.number:
            return _settle(_with_round(state, replace(standing, judgment=judgment)))
        case Status.SOLVED, Judged(n, Judgment(False, Judge.TEACHER) as judgment) if (
            standing and state.awaits_teacher and n == standing.number
        ):
            return _settle(_with_round(state, replace(standing, judgment=replace(judgment, key_agreed=True))))
        case Status.SOLVED, Retracted(n) if standing and n == standing.number and not state.awaits_teacher:
            return replace(_with_round(state, replace(standing, judgment=None)), status=Status.UNJUDGED)
        case Status.MARKING, Deferred(reason):
            return replace(state, status=Status.UNJUDGED, reason=reason)
        case _, Paused(reason) if state.effect:
            return replace(state, status=Status.PAUSED, reason=reason)
        case status, Stopped() if not state.ended and status is not Status.STOPPED:
            return replace(state, status=Status.STOPPED, reason="")
        case Status.PAUSED | Status.STOPPED, Resumed():
            return _settle(state)
    raise IllegalStep(f"{type(event).__name__} does not apply to a run that is {state.status}.")


def _with_round(state: State, changed: Round) -> State:
    return replace(state, rounds=tuple(changed if r.number == changed.number else r for r in state.rounds))


def _settle(state: State) -> State:
    return replace(state, status=_status_from_rounds(state), reason="")


def _status_from_rounds(state: State) -> Status:
    rules, standing = state.rules, state.standing
    if not state.rounds:
        return Status.GENERATING
    last = state.rounds[-1]
    if last.execution is None:
        return Status.READY if rules.wait_for_execute and last.program else Status.EXECUTING
    if standing and standing.judgment and standing.judgment.accepted:
        return Status.SOLVED
    if state.reviewing:
        return Status.GENERATING
    if standing and standing.judgment is None and (not last.faulty or state.faults >= rules.max_r):
        return Status.MARKING if rules.judge is Judge.KEY else Status.UNJUDGED
    # Each re-prompt is paid for by a fault (R - 1 of them at most) or by a rejection (H at most).
    earned = min(state.faults, rules.max_r - 1) + min(state.rejections, rules.max_h)
    return Status.GENERATING if len(state.rounds) <= earned else Status.FAILED
