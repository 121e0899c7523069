"""Write the request to the model. It holds no unopened hint, and no answer until the solution opens."""

import re

from progressive.backends.base import Message, Request
from progressive.calculations import states_answer
from progressive.marking import Verdict
from progressive.prompts.formulas import outline
from progressive.signs import is_statement, sign_before
from progressive.solutions.worked import WorkedStep
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import values_in
from progressive.tutoring.plans import Aim, Plan
from progressive.tutoring.wording import phrase, table

_REPLY_TOKENS = 100

# A local model reads some 30 tokens a second, so each part is cut to what a reply needs.
_QUESTION_CHARS = 3_000
_MESSAGE_CHARS = 1_500
_SHORT_CHARS = 300
_MOST_TURNS = 2
_MOST_ATTEMPTS = 3
_MOST_STEPS = 12
_ASK_FOR_STEP = ("stuck", "wants_answer", "guess", "marked_wrong", "right_so_far", "stopped_early", "method")
_PLAINER = (
    (r"\\left|\\right|\\[()]", ""),
    (r"(?<=\d)(?:\\,|\{,\})(?=\d{3}\b)", ""),
    (r"\\(?:times|cdot)", "×"),
    (r"\\div", "÷"),
    (r"\\pi\b", "π"),
    (r"\\frac\{([\w.]+)\}\{([\w.]+)\}", r"\1/\2"),
    (r"\\frac\{([^{}]+)\}\{([\w.]+)\}", r"(\1) ÷ \2"),
    (r"\^\{(\w)\}", r"^\1"),
)


def request_for(lesson: Lesson, message: str, plan: Plan, *, again: bool = False) -> Request:
    opening = table("opening.toml")
    messages = [Message("system", opening["system"])]
    for example in opening["examples"]:
        messages += [Message("user", example["asked"]), Message("assistant", example["replied"])]
    if plan.mistake:  # the lines after a wrong one would only mislead
        message = "".join(message.partition(plan.mistake.text)[:2])
    lines = [*_context(lesson, plan), _student(lesson, message), _task(lesson, plan, again)]
    room = _REPLY_TOKENS * (2 if plan.aim is Aim.OPEN else 1)
    return Request((*messages, Message("user", "\n".join(lines))), room, prefix=_start(lesson, plan))


def _context(lesson: Lesson, plan: Plan) -> list[str]:
    lines = [phrase("context.question", question=lesson.question[:_QUESTION_CHARS])]
    if lesson.table is not None:
        lines.append(phrase("context.spreadsheet" if lesson.solution_open else "context.closed_spreadsheet"))
        lines += (
            [phrase("context.table", table=outline(lesson.table)[:_QUESTION_CHARS])] if lesson.table else []
        )
    steps = [step for step in lesson.steps if not step.is_given or step is plan.step]
    first = max(0, steps.index(plan.step) + 2 - _MOST_STEPS) if plan.step in steps else 0
    if steps:
        lines.append(phrase("context.steps"))
        numbered = enumerate(steps[first : first + _MOST_STEPS], first + 1)
        lines += [f"{number}. {_describe(step, lesson, plan)}" for number, step in numbered]
    if lesson.solution_open and (answer := lesson.key_formula or "".join(lesson.answers[:1])):
        lines.append(phrase("context.answer", answer=answer[:_SHORT_CHARS]))
    lines += [
        phrase("context.hint", hint=hint[:_SHORT_CHARS]) for hint in lesson.hints[: lesson.hints_opened][-1:]
    ]
    attempts = [attempt for attempt in lesson.attempts if attempt.verdict != Verdict.UNREADABLE]
    if tried := [f"{attempt.text[:60]} ({attempt.verdict})" for attempt in attempts[-_MOST_ATTEMPTS:]]:
        lines.append(phrase("context.attempts", attempts="; ".join(tried)))
    for turn in lesson.turns[-_MOST_TURNS:]:
        asked, replied = turn.asked[:_SHORT_CHARS], turn.replied[:_SHORT_CHARS]
        lines.append(phrase("context.earlier", asked=asked, replied=replied))
    return lines


def _describe(step: WorkedStep, lesson: Lesson, plan: Plan) -> str:
    """A step that lies ahead is only named, since its working holds the results of those before it."""
    reached = plan.step.number if plan.step else 0
    is_seen = lesson.solution_open or step.number <= lesson.steps_opened
    working = step.working if is_seen or step.number <= reached else ""
    if step.formula:
        result = step.value.text if step.value else ""
        return (
            f"{step.words}: {step.formula} gives {result}"[:_SHORT_CHARS]
            if is_seen
            else step.words[:_SHORT_CHARS]
        )
    for pattern, replacement in _PLAINER:
        working = re.sub(pattern, replacement, working)
    result = ""
    if step.value and (is_seen or step.number < reached or not step.working):
        result = f"{sign_before(step.value, step.working)} {step.value.text}"
    parts = [part[:_SHORT_CHARS].strip() for part in (step.words, working, result)]
    for kept in (3, 2, 1):
        words, maths = parts[0], " ".join(filter(None, parts[1:kept]))
        described = ": ".join(filter(None, [words, maths]))
        if lesson.solution_open or not _gives_away(described, lesson):
            return described
    return phrase("context.hidden_step")


def _gives_away(text: str, lesson: Lesson) -> bool:
    return any(
        states_answer(text, answer, question=lesson.question, settings=lesson.settings)
        for answer in lesson.answers
    )


def _student(lesson: Lesson, message: str) -> str:
    message = message.strip()[:_MESSAGE_CHARS] or phrase("context.no_message")
    if level := " ".join(lesson.level.split())[:60]:
        return phrase("context.student_at", level=level, message=message)
    return phrase("context.student", message=message)


def _task(lesson: Lesson, plan: Plan, again: bool) -> str:
    name = "open_step" if plan.aim is Aim.STEP and lesson.solution_open else _name(plan)
    parts = [phrase(f"task.{name}", **_values(lesson, plan))]
    if again:
        parts.append(phrase("task.again"))
    if not plan.language:
        parts.append(phrase("task.their_language"))
    elif plan.language.code != "en":
        parts.append(phrase("task.language", language=plan.language.name))
    return phrase("context.task", task=" ".join(parts))


def _start(lesson: Lesson, plan: Plan) -> str:
    if plan.language and plan.language.code != "en":
        return phrase(f"start_in.{plan.language.code}")
    if not plan.language or _name(plan) not in table("phrases.toml")["start"]:
        return ""
    return phrase(f"start.{_name(plan)}", **_values(lesson, plan))


def _name(plan: Plan) -> str:
    return plan.mistake.kind if plan.mistake else plan.aim


def _values(lesson: Lesson, plan: Plan) -> dict[str, object]:
    mistake = plan.mistake
    return {
        "step": _describe(plan.step, lesson, plan) if plan.step else phrase("context.some_step"),
        "line": mistake and mistake.line,
        "part": mistake and mistake.part[:_SHORT_CHARS].replace("*", "×"),
        "formula": lesson.formula[:_SHORT_CHARS],
        "attempt": plan.attempt,
    }


def closing_for(reply: str, lesson: Lesson, plan: Plan) -> str:
    """The sum to do next, where the reply was to ask for it and did not. It reads alike in any language."""
    step = plan.step
    if not step or not step.working or is_statement(step.working) or _gives_away(step.working, lesson):
        return ""
    if _name(plan) not in _ASK_FOR_STEP or lesson.solution_open:
        return ""
    asked = values_in(step.working, decimal_comma=lesson.settings.decimal_comma)
    return (
        ""
        if asked <= values_in(reply, decimal_comma=lesson.settings.decimal_comma)
        else f"\n\n\\({step.working} = {{?}}\\)"
    )
