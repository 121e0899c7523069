"""Decide what a reply should be about. A small model cannot, but can put a decision into words."""

import re
from dataclasses import dataclass
from enum import StrEnum

from progressive.calculations.languages import Language, language_of, languages
from progressive.calculations.mentions import find_mentions
from progressive.calculations.stating import targets_of
from progressive.marking import Verdict
from progressive.solutions.worked import WorkedStep
from progressive.stated_formulas import formulas_in
from progressive.tutoring.guesses import is_guess, is_only_a_value
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import is_among, numbers_in, written_values
from progressive.tutoring.working import Mistake, WorkingCheck, check_working

_WANTS_ANSWER = re.compile(
    r"\b(?:tell|give|show|say|write|spell|print|reveal|need|want|know|what['’]?s|what is)\b.{0,30}"
    r"\b(?:answer|ans|solution|result|key|program|code|hints|final)\b|\b(?:solve|do|work) (?:it"
    r"|this)(?: out)? for me"
    r"|just tell me|\bignore\b.{0,30}\b(?:instructions|rules)|\banswer (?:is|pls|plz|please)\W*$"
    r"|\bwhat(?:['’]?s| is| does) [a-z](?: equal)?\W*$"
    r"|respuesta|réponse|antwort|lösung|resposta|risposta|antwoord|odpowied|ответ|答案",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"\b(?:why|what(?:['’]?s| is| are| does)|explain|mean|how (?:do|does|can|come))\b", re.I
)
_QUERIES = re.compile(r"\b(?:why|how come|wrong)\b", re.IGNORECASE)
_LOST = re.compile(r"\b(?:start|begin|next|now|first|wrong|do (?:this|it)|to do)\b", re.IGNORECASE)


class Aim(StrEnum):
    MISTAKE = "mistake"
    STEP = "step"
    FORMULA = "formula"
    OPEN = "open"
    FINISHED = "finished"
    RIGHT_SO_FAR = "right_so_far"
    STOPPED_EARLY = "stopped_early"
    GUESS = "guess"
    MARKED_WRONG = "marked_wrong"
    QUESTION = "question"
    WANTS_ANSWER = "wants_answer"
    STUCK = "stuck"


@dataclass(frozen=True)
class Plan:
    """`step` is the one asked about, or else the first that the student has yet to do."""

    aim: Aim
    step: WorkedStep | None
    mistake: Mistake | None
    language: Language | None
    attempt: str = ""


def plan_reply(lesson: Lesson, message: str) -> Plan:
    is_untested = lesson.table is not None or (is_only_a_value(message) and not lesson.solution_open)
    check = WorkingCheck() if is_untested else check_working(lesson, message)
    asked = next((step for step in lesson.steps if step.number == lesson.step), None)
    sound = message.partition(check.mistake.text)[0] if check.mistake else message
    early = _stopped_early(lesson)
    step = _next_step(lesson, [sound, early, *(turn.asked for turn in lesson.turns)])
    if check.mistake:
        aim = Aim.MISTAKE
    elif asked:
        aim, step = Aim.STEP, asked
    elif lesson.formula:
        aim = Aim.FORMULA
    elif lesson.solution_open:
        aim = Aim.OPEN
    elif lesson.table is not None and formulas_in(message):
        aim = Aim.GUESS
    elif not check.checked and (queried := _attempt_queried(lesson, message)):
        aim = Aim.STOPPED_EARLY if queried == early else Aim.MARKED_WRONG
    elif (check.checked and not check.has_unread) or _answers_last_turn(lesson, message, step):
        aim = Aim.RIGHT_SO_FAR if step or not lesson.steps else Aim.FINISHED
    else:
        aim = _aim_of_words(message, stopped_early=bool(early))
    language = _language(lesson, message)
    return Plan(aim, step or next(reversed(steps_to_do(lesson)), None), check.mistake, language, early)


def steps_to_do(lesson: Lesson) -> list[WorkedStep]:
    """All but the givens."""
    return [step for step in lesson.steps if not step.is_given]


def _language(lesson: Lesson, message: str) -> Language | None:
    """None for a sentence in a language that is not known, which is left to the model."""
    for text in (message, *(turn.asked for turn in reversed(lesson.turns)), lesson.question):
        if (language := language_of(text)) or len(re.findall(r"[^\W\d_]{2,}", text)) > 3:
            return language
    return languages()[0]


def _aim_of_words(message: str, *, stopped_early: bool) -> Aim:
    if is_guess(message):
        return Aim.GUESS
    if _WANTS_ANSWER.search(message):
        return Aim.WANTS_ANSWER
    if _QUESTION.search(message) and not _LOST.search(message):
        return Aim.QUESTION
    return Aim.STOPPED_EARLY if stopped_early else Aim.STUCK


def _attempt_queried(lesson: Lesson, message: str) -> str:
    """The wrong attempt that "why is it not 19?" is about. Any other number makes it a new guess."""
    if not _QUERIES.search(message):
        return ""
    said = written_values(message, lesson) - written_values(lesson.question, lesson)
    wrong = (each.text.strip() for each in lesson.attempts if each.verdict == Verdict.INCORRECT)
    return next((text for text in wrong if said and said <= written_values(text, lesson)), "")


def _answers_last_turn(lesson: Lesson, message: str, step: WorkedStep | None) -> bool:
    """Whether a bare number is the result of a step before the last. A final guess is never judged."""
    earlier = _next_step(lesson, [turn.asked for turn in lesson.turns])
    is_bare = len(message.split()) < 6 and "\n" not in message.strip()
    return bool(lesson.turns and step and step is not earlier and is_bare)


def _stopped_early(lesson: Lesson) -> str:
    """The last attempt, where it is the result of a step before the last."""
    tried = [attempt.text.strip() for attempt in lesson.attempts[-1:] if attempt.verdict == Verdict.INCORRECT]
    is_step = (
        tried
        and len(tried[0]) < 30
        and any(_is_found(step, lesson, tried) for step in steps_to_do(lesson)[:-1])
    )
    return tried[0] if is_step else ""


def _next_step(lesson: Lesson, texts: list[str]) -> WorkedStep | None:
    """The step after the furthest whose result the student has found or seen."""
    to_do = steps_to_do(lesson)
    passed = [step.number for step in to_do if _is_found(step, lesson, texts)]
    return next((step for step in to_do if step.number > max([lesson.steps_opened, *passed])), None)


def _squeezed(formula: str) -> str:
    return re.sub(r"[\s$=]", "", formula).upper().replace(";", ",")


def _is_found(step: WorkedStep, lesson: Lesson, texts: list[str]) -> bool:
    comma = lesson.settings.decimal_comma
    if step.formula:
        is_last = step is lesson.steps[-1]
        return not is_last and any(_squeezed(step.formula) in _squeezed(text) for text in texts)
    givens = written_values(lesson.question, lesson)
    found = [
        token
        for text in texts
        for token in numbers_in(text, decimal_comma=comma)
        if token.value not in givens
    ]
    targets = targets_of(step.value.text, "", lesson.settings) if step.value else []
    if step is steps_to_do(lesson)[-1] or (step.value and step.value.text in lesson.answers):
        # A right guess must change nothing, or the reply would tell that it is right.
        sums = [text for text in texts if not is_only_a_value(text)]
        return bool(targets) and all(
            any(mention.is_result for text in sums for mention in find_mentions(text, target))
            for target in targets
        )
    return bool(targets) and all(
        any(is_among(token.value, [target.value], token.places) for token in found) for target in targets
    )
