"""The conversation for a run's next round: all that came before, and what was wrong with it."""

from progressive.backends.base import Message
from progressive.loop import FeedbackMode, Judge, Round, State
from progressive.program.editing import StepEdit
from progressive.prompts import phrase, solve_messages
from progressive.reasoning import without_reasoning

# A reply that rambled until it was cut off would crowd a small model's context, and invite more of it.
_CUT_OFF_CHARS = 600


def next_prompt(state: State, question: str, *, decimal_comma: bool = False) -> tuple[Message, ...]:
    """Takes the question's text alone: nothing of the key can reach the model from here."""
    opening = solve_messages(question, decimal_comma=decimal_comma)
    # After an edit the model starts afresh: shown its old program, it would copy the mistake.
    if not state.rounds or _new_edit(state):
        return opening
    last = state.rounds[-1]
    said = without_reasoning(last.reply.text)
    if last.reply.cut_off and not last.program:
        said = said[:_CUT_OFF_CHARS]
    lines = [*_complaints(state), phrase("feedback.again", question=opening[-1].content)]
    # Some servers refuse a message with no content.
    return (*last.prompt, Message("assistant", said or "..."), Message("user", "\n".join(lines)))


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
