"""The conversation that asks a model to explain a question, a formula or a step."""

from collections.abc import Sequence

from progressive.backends.base import Message
from progressive.loop import Round
from progressive.program.execution import Step
from progressive.prompts import phrase, text
from progressive.sheet_questions import is_formula
from progressive.signs import sign_before

# Earlier turns are dropped, oldest first, so that a small model's context holds the conversation.
_HISTORY_CHARS = 6_000


def about_question() -> str:
    return phrase("explain.question")


def about_formula(formula: str) -> str:
    return phrase("explain.formula", formula=formula)


def about_step(number: int, step: Step) -> str:
    return phrase("explain.step", number=number, step=_describe(step))


def explain_messages(
    question: str, round: Round | None, history: Sequence[tuple[str, str]], request: str
) -> tuple[Message, ...]:
    """`round` gives computed steps, so that the model need not calculate. `history` is (asked, replied)."""
    turns = list(history)
    while sum(len(asked) + len(replied) for asked, replied in turns) > _HISTORY_CHARS:
        turns.pop(0)
    messages = [Message("system", "\n\n".join([text("explain.md"), *_context(question, round)]))]
    for asked, replied in turns:
        messages += [Message("user", asked), Message("assistant", replied)]
    return (*messages, Message("user", request))


def _context(question: str, round: Round | None) -> list[str]:
    parts = [phrase("explain.context", question=question)]
    if round and round.execution and round.answer:
        steps = "\n".join(f"{n}. {_describe(step)}" for n, step in enumerate(round.execution.steps, 1))
        parts.append(phrase("explain.working", steps=steps, answer=round.answer.text))
        if is_formula(round.program):
            parts.append(phrase("explain.spreadsheet", formula=round.program))
        doubts = [finding.message for finding in round.execution.findings]
        if round.rejected or round.faulty or round.blocked:
            parts.append(" ".join([phrase("explain.wrong"), *doubts]))
    return parts


def _describe(step: Step) -> str:
    maths = step.working
    if step.value:
        maths = " ".join(filter(None, [maths, sign_before(step.value, maths), step.value.text]))
    return ": ".join(filter(None, [step.words, maths]))
