"""The conversation for a run's next round: all that came before, and what was wrong with it."""

from progressive.backends.base import Message
from progressive.languages import Language, language_of
from progressive.loop import FeedbackMode, Judge, Round, State
from progressive.problem import Problem
from progressive.program.editing import StepEdit
from progressive.reasoning import without_reasoning

# A reply that rambled until it was cut off would crowd a small model's context, and invite more of it.
_CUT_OFF_CHARS = 600
_VALUE_CHARS = 200
_TRACE_STEPS = 40


def opening(problem: Problem) -> tuple[Message, ...]:
    """Nothing of the key or the reference formula is in it, or in anything else that this module writes."""
    return language_of(problem).opening(problem)


def next_prompt(state: State, problem: Problem) -> tuple[Message, ...]:
    # After an edit the model starts afresh: shown its old program, it would copy the mistake.
    if not state.rounds or _new_edit(state):
        return opening(problem)
    # A reply that continues an edited step starts inside its program, and has no room to explain.
    explains = state.rules.feedback.explains and next_edit(state) is None
    language = language_of(problem)
    ask = language.say("explain_again" if explains else "again", question=language.restated(problem))
    return _following(state, language, _complaints(state, language), ask)


def review_prompt(state: State, problem: Problem) -> tuple[Message, ...]:
    """Asks the model to accept or revise its last program."""
    last = state.rounds[-1]
    assert last.answer is not None
    assert last.execution is not None
    language = language_of(problem)
    facts = [language.say("result", answer=last.answer.text[:_VALUE_CHARS])]
    facts += [finding.message for finding in last.execution.findings]
    return _following(state, language, facts, language.say("review", question=language.restated(problem)))


def _following(state: State, language: Language, facts: list[str], ask: str) -> tuple[Message, ...]:
    last = state.rounds[-1]
    said = without_reasoning(last.reply.text)
    if last.reply.cut_off and not last.program:
        said = said[:_CUT_OFF_CHARS]
    trace = _trace(last, language) if state.rules.feedback is FeedbackMode.TRACE else []
    # Some servers refuse a message with no content.
    return (
        *last.prompt,
        Message("assistant", said or "..."),
        Message("user", "\n".join([*facts, *trace, ask])),
    )


def _trace(round: Round, language: Language) -> list[str]:
    """The real values, up to an error if there was one."""
    steps = round.execution.steps if round.execution else ()
    values = [f"{step.name or step.words} = {step.value.text[:_VALUE_CHARS]}" for step in steps if step.value]
    return [language.say("trace", steps="\n".join(values[-_TRACE_STEPS:]))] if values else []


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
    return None if any(fault.line and fault.line <= kept_lines for fault in faults) else last.edit


def _new_edit(state: State) -> StepEdit | None:
    standing = state.standing
    if not (standing and standing.judgment):
        return None
    edit = standing.judgment.edit
    return None if any(round.edit == edit for round in state.rounds[standing.number :]) else edit


def _complaints(state: State, language: Language) -> list[str]:
    if state.rules.feedback is FeedbackMode.SIMPLE:
        return [language.say("simple")]
    last, standing = state.rounds[-1], state.standing
    complaints = _faults(last, language)
    # With R spent, only a rejection leads here, though it may be of an earlier round that stood.
    if standing and standing.rejected and (standing is last or state.faults >= state.rules.max_r):
        complaints.append(_rejection(standing, language))
    return complaints


def _faults(round: Round, language: Language) -> list[str]:
    error = round.execution.error if round.execution else None
    if error is None:
        return [language.say("finding", finding=finding.message) for finding in round.failed_checks]
    lines = round.program.split("\n")
    if error.line and error.line <= len(lines):
        code = lines[error.line - 1].strip()
        return [language.say("error_in_line", line=error.line, code=code, error=error.message)]
    return [language.say("error", error=error.message)]


def _rejection(round: Round, language: Language) -> str:
    assert round.answer is not None
    assert round.judgment is not None
    # The marker's reason compares the answer with the key, so it is not passed on.
    if round.judgment.judge is Judge.TEACHER and round.judgment.reason:
        return language.say("rejected_with_reason", answer=round.answer.text, reason=round.judgment.reason)
    return language.say("rejected", answer=round.answer.text)
