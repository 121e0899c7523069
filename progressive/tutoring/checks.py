"""What a reply is checked for before a student sees it."""

import re
from enum import StrEnum

from progressive.calculations import false_calculations, states_answer
from progressive.tutoring.lesson import Lesson

_CODE = re.compile(r"```|\b(?:const|let|var) \w+ ?=.*;|\bconsole\.log|\bMath\.\w+\(")
_RECITED_WORDS = 9


class Fault(StrEnum):
    EMPTY = "empty"
    CUT_OFF = "cut_off"
    STATES_ANSWER = "states_answer"
    FALSE_CALCULATION = "false_calculation"
    RECITES_HINT = "recites_hint"
    PROGRAM = "program"


def faults_of(reply: str, lesson: Lesson, message: str) -> tuple[Fault, ...]:
    found = {
        Fault.STATES_ANSWER: not lesson.solution_open and _states_answer(reply, lesson, message),
        Fault.FALSE_CALCULATION: false_calculations(reply, decimal_comma=lesson.settings.decimal_comma),
        Fault.RECITES_HINT: _recites_hint(reply, lesson),
        Fault.PROGRAM: _CODE.search(reply),
    }
    return tuple(fault for fault, is_found in found.items() if is_found)


def _states_answer(reply: str, lesson: Lesson, message: str) -> bool:
    written = lesson.written(message)
    return any(
        states_answer(reply, answer, question=lesson.question, written=written, settings=lesson.settings)
        for answer in lesson.answers
    )


def _recites_hint(reply: str, lesson: Lesson) -> bool:
    """A whole hint, or a long run of its words that the question and the steps do not share."""
    said = _words(reply)
    elsewhere = _words(
        " ".join(
            [lesson.question, *(step.words for step in lesson.steps), *lesson.hints[: lesson.hints_opened]]
        )
    )
    for hint in lesson.hints[lesson.hints_opened :]:
        words = _words(hint).split()
        length = min(len(words), _RECITED_WORDS)
        runs = (f" {' '.join(words[first : first + length])} " for first in range(len(words) - length + 1))
        if length > 2 and any(run in said and run not in elsewhere for run in runs):
            return True
    return False


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
