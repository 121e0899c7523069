"""The marker's public calls. Reading and comparing happen in a worker, under a deadline."""

import logging
import re
from decimal import Decimal

from progressive.limits import ANSWER_CHARS, QUESTION_CHARS
from progressive.marking import tasks
from progressive.marking.settings import DEFAULTS, MarkingSettings, check_precision
from progressive.marking.verdicts import RIGHT, Mark, Reading, Verdict
from progressive.program.execution import Value
from progressive.sandbox import DeadlinePassed, MemoryPassed, SandboxError, shared_sandbox

SECONDS = 2.0

_log = logging.getLogger(__name__)
_PLAIN_NUMBER = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,99}|\d{1,400})(?:\.\d{1,400})?", re.ASCII)
_PROPERTY = re.compile(r'(?<=[{,]) ?"?(\w+)"?: ?')


def mark(expected: str, given: str, settings: MarkingSettings = DEFAULTS, *, question: str = "") -> Mark:
    """Mark a typed answer against a key. No text makes this raise.

    With the `question`, its own expression typed back is refused, and its wording settles what a key leaves
    open, such as whether 10:15 is a time. An unreadable key gives `UNREADABLE` with no position.
    """
    if settings == DEFAULTS and not question and _same_plain_number(expected, given):
        return RIGHT
    return _mark(expected, given[: ANSWER_CHARS + 1], settings, question, None)


def mark_result(
    expected: str, value: Value, settings: MarkingSettings = DEFAULTS, *, question: str = ""
) -> Mark:
    """Mark a program's unrounded result, rounding it as the settings ask."""
    text = _PROPERTY.sub(r" \1 = ", value.text) if value.text.startswith("{") else value.text
    return _mark(expected, text, settings, question, value.exact)


def round_result(value: Value, settings: MarkingSettings) -> Value:
    """The result as it is shown: each number in it rounded as the settings ask, half away from zero.

    It stays `exact` only if rounding changed nothing.
    """
    if not settings.rounds or check_precision(settings):
        return value
    try:
        return shared_sandbox().call(tasks.round_value, value, settings, seconds=SECONDS)
    except Exception:
        _log.warning("A result could not be rounded.", exc_info=True)
        return value


def read_answer(text: str, settings: MarkingSettings = DEFAULTS) -> Reading:
    """How `text` is read, as LaTeX that keeps the structure typed."""
    try:
        return shared_sandbox().call(tasks.read, text[: ANSWER_CHARS + 1], settings, seconds=SECONDS)
    except (SandboxError, RecursionError):
        return Reading(problem="This could not be read in time. Write it more simply.", position=0)


def check_settings(settings: MarkingSettings) -> dict[str, str]:
    """What is wrong with the settings, by field name."""
    problems = check_precision(settings)
    if settings.required_unit.strip() or settings.other_answers:
        try:
            problems |= shared_sandbox().call(tasks.check_texts, settings, seconds=SECONDS)
        except (SandboxError, RecursionError):
            field = "other_answers" if settings.other_answers else "required_unit"
            problems[field] = "This could not be checked in time. Try again, or write it more simply."
    return problems


def _same_plain_number(first: str, second: str) -> bool:
    """The commonest right answer needs no worker. A property test holds this to what the worker says."""
    if not (_PLAIN_NUMBER.fullmatch(first) and _PLAIN_NUMBER.fullmatch(second)):
        return False
    return Decimal(first.replace(",", "")) == Decimal(second.replace(",", ""))


def _mark(expected: str, given: str, settings: MarkingSettings, question: str, exact: bool | None) -> Mark:
    if problems := check_precision(settings):
        return Mark(
            Verdict.UNDECIDED, f"The question's settings need fixing. {next(iter(problems.values()))}"
        )
    arguments = (expected[: ANSWER_CHARS + 1], given, settings, question[:QUESTION_CHARS], exact)
    try:
        return shared_sandbox().call(tasks.mark, *arguments, seconds=SECONDS)
    except (DeadlinePassed, MemoryPassed, RecursionError, MemoryError, OverflowError):
        return Mark(Verdict.UNDECIDED, "This took too long to check, so a teacher will decide.")
    except Exception:
        # SymPy can raise nearly anything on a strange expression. That must not cost a student their answer.
        _log.warning("An answer could not be marked.", exc_info=True)
        return Mark(Verdict.UNDECIDED, "This could not be checked, so a teacher will decide.")
