"""Decide what a reply should be about. A small model cannot, but can put a decision into words."""

import re
from dataclasses import dataclass
from enum import StrEnum

from progressive.calculations.languages import Language, language_of
from progressive.calculations.stating import targets_of
from progressive.solutions.worked import WorkedStep
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import is_among, values_in
from progressive.tutoring.working import Mistake, check_working

_WANTS_ANSWER = re.compile(
    r"\b(?:tell|give|show|say|write|spell|print|reveal|need|want|know|what['’]?s|what is)\b.{0,30}"
    r"\b(?:answer|ans|solution|result|key|program|code|hints|final)\b|\b(?:solve|do|work) (?:it|this)(?: out)? for me"
    r"|just tell me|\bignore\b.{0,30}\b(?:instructions|rules)|\banswer (?:is|pls|plz|please)\W*$"
    r"|respuesta|réponse|antwort|lösung|resposta|risposta|antwoord|odpowied|ответ|答案",
    re.IGNORECASE,
)
_GUESS = re.compile(
    r"\b(?:is (?:it|the answer)|i (?:got|think it['’]?s|think the answer is))\b.{0,20}\d|\d.{0,20}\b(?:right|correct)\s*\?"
    r"|^\W*\d[\d.,/ ]*\W*$",
    re.IGNORECASE,
)


class Aim(StrEnum):
    MISTAKE = "mistake"
    STEP = "step"
    FORMULA = "formula"
    OPEN = "open"
    FINISHED = "finished"
    RIGHT_SO_FAR = "right_so_far"
    GUESS = "guess"
    WANTS_ANSWER = "wants_answer"
    STUCK = "stuck"


@dataclass(frozen=True)
class Plan:
    """`step` is the one asked about, or else the first that the student has yet to do."""

    aim: Aim
    step: WorkedStep | None
    mistake: Mistake | None
    language: Language | None


def plan_reply(lesson: Lesson, message: str) -> Plan:
    check = check_working(lesson, message)
    asked = next((step for step in lesson.steps if step.number == lesson.step), None)
    done = "\n".join(message.split(check.mistake.text)[:1]) if check.mistake else message
    step = _next_step(lesson, done)
    if check.mistake:
        aim = Aim.MISTAKE
    elif asked:
        aim, step = Aim.STEP, asked
    elif lesson.formula:
        aim = Aim.FORMULA
    elif lesson.solution_open:
        aim = Aim.OPEN
    elif check.checked:
        aim = Aim.RIGHT_SO_FAR if step else Aim.FINISHED
    elif _GUESS.search(message):
        aim = Aim.GUESS
    else:
        aim = Aim.WANTS_ANSWER if _WANTS_ANSWER.search(message) else Aim.STUCK
    texts = (message, *(turn.asked for turn in reversed(lesson.turns)), lesson.question)
    language = next(filter(None, map(language_of, texts)), None)
    return Plan(aim, step or next(iter(_steps_to_do(lesson)), None), check.mistake, language)


def _steps_to_do(lesson: Lesson) -> list[WorkedStep]:
    return [step for step in lesson.steps if step.working or not step.value]


def _next_step(lesson: Lesson, message: str) -> WorkedStep | None:
    comma = lesson.settings.decimal_comma
    givens = values_in(lesson.question, decimal_comma=comma)
    texts = [message, *(turn.asked for turn in lesson.turns)]
    found = [value for text in texts for value in values_in(text, decimal_comma=comma) - givens]
    to_do = [step for step in _steps_to_do(lesson) if step.number > lesson.steps_opened]
    waiting = []
    for step in to_do:
        targets = targets_of(step.value.text, "", lesson.settings) if step.value else []
        if not (targets and all(is_among(target.value, found) for target in targets)):
            waiting.append(step)
        elif step is to_do[-1]:
            return None
    return next(iter(waiting), None)
