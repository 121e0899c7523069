"""Carries out the loop's effects: calls the model, runs the program, and marks against the key."""

from dataclasses import dataclass, field, replace

from progressive import loop
from progressive.backends.base import Backend, Listener, Message, ModelUnavailable, Reply, Request
from progressive.feedback import next_edit, next_prompt
from progressive.limits import QUESTION_CHARS
from progressive.loop import Effect, Event, Judge, Judgment, State
from progressive.marking import Mark, MarkingSettings, Verdict, mark_result, propose_rounding, round_result
from progressive.program.checks import check_program
from progressive.program.editing import continued
from progressive.program.execution import ErrorKind, Execution, ProgramError
from progressive.program.extract import extract_program
from progressive.prompts import phrase, reply_opening
from progressive.question_numbers import with_decimal_points
from progressive.sandbox import shared_sandbox

# Greedy decoding that has repeated a mistake once will repeat it again.
_TEMPERATURE_WHEN_STUCK = 0.7


@dataclass(frozen=True)
class Problem:
    text: str
    key: str = ""
    marking: MarkingSettings = field(default_factory=MarkingSettings)

    @classmethod
    def from_text(cls, text: str, key: str = "") -> "Problem":
        """A problem that has no settings but the rounding which its text asks for. Raises `ValueError`."""
        text, key = text.strip(), key.strip()
        if not text:
            raise ValueError("The question is empty. Type one.")
        if len(text) > QUESTION_CHARS:
            raise ValueError(
                f"The question has {len(text):,} characters, and the limit is {QUESTION_CHARS:,}."
            )
        return cls(text, key, propose_rounding(text))


def drive(state: State, problem: Problem, backend: Backend | None, listener: Listener) -> State:
    """Go on until the run ends or has to wait. A run with a given program needs no back end."""
    while state.effect:
        state = loop.advance(state, perform(state, problem, backend, listener))
    return state


def perform(state: State, problem: Problem, backend: Backend | None, listener: Listener) -> Event:
    """Carry out the state's one effect. Raises `Cancelled` if the listener cancels."""
    if state.effect is Effect.EXECUTE:
        return _execute(state.rounds[-1], problem)
    if state.effect is Effect.MARK:
        return _mark(state, problem)
    assert state.effect is Effect.GENERATE
    assert backend is not None
    try:
        return _generate(state, problem, backend, listener)
    except ModelUnavailable as outage:
        return loop.Paused(str(outage))


def _generate(state: State, problem: Problem, backend: Backend, listener: Listener) -> loop.Generated:
    prompt = next_prompt(state, problem.text, decimal_comma=problem.marking.decimal_comma)
    stuck = len({round.program for round in state.rounds}) < len(state.rounds)
    edit = next_edit(state)
    request = Request(
        prompt,
        temperature=_TEMPERATURE_WHEN_STUCK if stuck else 0.0,
        prefix=reply_opening(edit.opening) if edit else "",
        wants_program=True,
    )
    reply = backend.generate(request, listener)
    program = extract_program(reply.text, cut_off=reply.cut_off)
    if program is None and reply.cut_off:
        # Running out of room is not a wrong program: ask once more, with more room, in the same round.
        prompt = (*prompt[:-1], Message("user", f"{prompt[-1].content}\n{phrase('shorter')}"))
        retry = replace(request, messages=prompt, max_tokens=2 * backend.reply_tokens)
        reply = _with_cost_of(reply, backend.generate(retry, listener))
        program = extract_program(reply.text, cut_off=reply.cut_off)
    if edit and program:
        program = continued(edit, program)
    return loop.Generated(prompt, reply, program or "", edit)


def _with_cost_of(wasted: Reply, reply: Reply) -> Reply:
    def add(first: int | None, second: int | None) -> int | None:
        return None if first is None or second is None else first + second

    return replace(
        reply,
        prompt_tokens=add(wasted.prompt_tokens, reply.prompt_tokens),
        reply_tokens=add(wasted.reply_tokens, reply.reply_tokens),
        seconds=wasted.seconds + reply.seconds,
    )


def _execute(round: loop.Round, problem: Problem) -> loop.Executed:
    if not round.program:
        if round.reply.cut_off:
            error = ProgramError(ErrorKind.CUT_OFF, "The reply was cut off before the program ended.")
        else:
            error = ProgramError(ErrorKind.NO_PROGRAM, "The reply holds no JavaScript program.")
        return loop.Executed(Execution(error=error), None)
    sandbox = shared_sandbox()
    execution = sandbox.execute(round.program)
    if execution.answer is None:
        return loop.Executed(execution, None)
    question = with_decimal_points(problem.text) if problem.marking.decimal_comma else problem.text
    findings = check_program(question, round.program, execution, sandbox)
    execution = replace(execution, findings=tuple(dict.fromkeys(findings)))
    assert execution.answer is not None
    return loop.Executed(execution, round_result(execution.answer, problem.marking))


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
    """How the answer of a round that ran compares with the key."""
    assert round.execution is not None
    assert round.execution.answer is not None
    return mark_result(problem.key, round.execution.answer, problem.marking, question=problem.text)
