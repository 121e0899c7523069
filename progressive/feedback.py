"""The conversation for a run's next round: all that came before, and what was wrong with it."""

from progressive.backends.base import Message
from progressive.examples import same_question
from progressive.loop import FeedbackMode, Judge, Round, State
from progressive.problem import Problem
from progressive.program.editing import StepEdit
from progressive.prompts import phrase, solve_messages
from progressive.reasoning import without_reasoning

# A reply that rambled until it was cut off would crowd a small model's context, and invite more of it.
_CUT_OFF_CHARS = 600
_VALUE_CHARS = 200
_TRACE_STEPS = 40


def opening(problem: Problem) -> tuple[Message, ...]:
    """All that this module takes from the problem. Nothing of the key can reach the model from here."""
    examples = [solved for solved in problem.examples if not same_question(solved.question, problem.text)]
    return solve_messages(problem.text, decimal_comma=problem.marking.decimal_comma, approved=examples)


def next_prompt(state: State, problem: Problem) -> tuple[Message, ...]:
    # After an edit the model starts afresh: shown its old program, it would copy the mistake.
    if not state.rounds or _new_edit(state):
        return opening(problem)
    # A reply that continues an edited step starts inside its program, and has no room to explain.
    explains = state.rules.feedback.explains and next_edit(state) is None
    ask = "feedback.explain_again" if explains else "feedback.again"
    return _following(state, _complaints(state), phrase(ask, question=opening(problem)[-1].content))


def review_prompt(state: State, problem: Problem) -> tuple[Message, ...]:
    """Asks the model to accept or revise its last program."""
    last = state.rounds[-1]
    assert last.answer is not None
    assert last.execution is not None
    facts = [phrase("feedback.result", answer=last.answer.text[:_VALUE_CHARS])]
    facts += [finding.message for finding in last.execution.findings]
    return _following(state, facts, phrase("feedback.review", question=opening(problem)[-1].content))


def _following(state: State, facts: list[str], ask: str) -> tuple[Message, ...]:
    last = state.rounds[-1]
    said = without_reasoning(last.reply.text)
    if last.reply.cut_off and not last.program:
        said = said[:_CUT_OFF_CHARS]
    trace = _trace(last) if state.rules.feedback is FeedbackMode.TRACE else []
    # Some servers refuse a message with no content.
    return (
        *last.prompt,
        Message("assistant", said or "..."),
        Message("user", "\n".join([*facts, *trace, ask])),
    )


def _trace(round: Round) -> list[str]:
    """The real values, up to an error if there was one."""
    steps = round.execution.steps if round.execution else ()
    values = [f"{step.name or step.words} = {step.value.text[:_VALUE_CHARS]}" for step in steps if step.value]
    return [phrase("feedback.trace", steps="\n".join(values[-_TRACE_STEPS:]))] if values else []


def next_edit(state: State) -> StepEdit | None:
    """The edit that the next program continues. It holds through repairs, unless the fault lies above it."""
    if not state.rounds:
        return state.edit
    if edit := _new_edit(state):
        return edit
    last = state.rounds[-1]
    if not (last.edit and last.execution) or (last.judgment and last.judgment.judge is Judge.TEACHER):
        return None
    faults = [last.execution.error] if last.execution.error else last.failed_checks
    kept_lines = last.edit.opening.count("\n")
    return None if any(fault.line and fault.line < kept_lines for fault in faults) else last.edit


def _new_edit(state: State) -> StepEdit | None:
    standing = state.standing
    if not (standing and standing.judgment):
        return None
    edit = standing.judgment.edit
    return None if any(round.edit == edit for round in state.rounds[standing.number :]) else edit


def _complaints(state: State) -> list[str]:
    if state.rules.feedback is FeedbackMode.SIMPLE:
        return [phrase("feedback.simple")]
    last, standing = state.rounds[-1], state.standing
    complaints = _faults(last)
    # With R spent, only a rejection leads here, though it may be of an earlier round that stood.
    if standing and standing.rejected and (standing is last or state.faults >= state.rules.max_r):
        complaints.append(_rejection(standing))
    return complaints


def _faults(round: Round) -> list[str]:
    error = round.execution.error if round.execution else None
    if error is None:
        return [phrase("feedback.finding", finding=finding.message) for finding in round.failed_checks]
    lines = round.program.split("\n")
    if error.line and error.line <= len(lines):
        code = lines[error.line - 1].strip()
        return [phrase("feedback.error_in_line", line=error.line, code=code, error=error.message)]
    return [phrase("feedback.error", error=error.message)]


def _rejection(round: Round) -> str:
    assert round.answer is not None
    assert round.judgment is not None
    # The marker's reason compares the answer with the key, so it is not passed on.
    if round.judgment.judge is Judge.TEACHER and round.judgment.reason:
        return phrase("feedback.rejected_with_reason", answer=round.answer.text, reason=round.judgment.reason)
    return phrase("feedback.rejected", answer=round.answer.text)
