"""What a reply is checked for before a student sees it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction

from progressive.calculations import false_calculations, states_answer
from progressive.calculations.announcing import is_announced
from progressive.calculations.chains import Chain, find_chains
from progressive.calculations.claims import is_disowned, judged_links, sentence_around
from progressive.calculations.languages import language_of
from progressive.calculations.tokens import Sort
from progressive.spreadsheets import Kind
from progressive.stated_formulas import states_formula, without_formulas
from progressive.tutoring.equations import problem_of, statement_of
from progressive.tutoring.guesses import judges_guess
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import COMMON, is_among, method_of, numbers_in, place_parts, values_in
from progressive.tutoring.plans import Aim, Plan
from progressive.tutoring.working import Mistake, MistakeKind

_CODE = re.compile(r"```|\b(?:const|let|var) \w+ ?=.*;|\bconsole\.log|\bMath\.\w+\(")
_EXAMPLE = re.compile(
    r"\b(?:example|instance|imagine|suppose|e\.g|ejemplo|exemple|exemplo|beispiel"
    r"|(?:similar|simpler|easier) (?:one|question|problem|equation))\b",
    re.I,
)
_TRIAL = re.compile(r"\b(?:try|trying|substitute|plug in|if (?:we|you) had)[\s$\\(]*$", re.IGNORECASE)
_WORKS_ON = re.compile(r"\b(?:take|add|subtract|times|multiply|divide|borrow|carry|column|digit)", re.I)
_TIP = re.compile(r"\b(?:split|break|partition|round|estimat)", re.IGNORECASE)
_DOUBTS = re.compile(r"\b(?:check|not|no|too|wrong|sure|why|got|wrote|mistake|slip|pas|nicht|não)\b", re.I)
_PLACE = re.compile(r"\b(?:step|line|part|hint) $", re.IGNORECASE)
_RECITED_WORDS = 9


class Fault(StrEnum):
    EMPTY = "empty"
    CUT_OFF = "cut_off"
    STATES_ANSWER = "states_answer"
    JUDGES_GUESS = "judges_guess"
    FALSE_CALCULATION = "false_calculation"
    WRONG_ANSWER = "wrong_answer"
    UNFOUNDED_NUMBER = "unfounded_number"
    BUILDS_ON_MISTAKE = "builds_on_mistake"
    RECITES_HINT = "recites_hint"
    PROGRAM = "program"


def faults_of(reply: str, lesson: Lesson, message: str, plan: Plan) -> tuple[Fault, ...]:
    written, mistake = lesson.written(message), plan.mistake
    gives_formula = False
    if lesson.table is not None:
        key = lesson.key_formula or (lesson.worked.formula if lesson.worked else "")
        gives_formula = bool(key) and states_formula(reply, key, lesson.table, written)
        reply = without_formulas(reply)
    comma = _uses_decimal_comma(reply, lesson)
    chains = find_chains(reply, decimal_comma=comma)
    found = {
        Fault.STATES_ANSWER: not lesson.solution_open
        and (gives_formula or _states_answer(reply, lesson, message)),
        Fault.JUDGES_GUESS: plan.aim in {Aim.GUESS, Aim.MARKED_WRONG}
        and judges_guess(reply, lesson, message),
        Fault.FALSE_CALCULATION: false_calculations(reply, decimal_comma=comma, written=written)
        or _changes_solution(reply, chains, lesson, written),
        Fault.WRONG_ANSWER: _announces_wrong_answer(reply, chains, lesson),
        Fault.UNFOUNDED_NUMBER: _has_unfounded_number(reply, chains, lesson, message),
        Fault.BUILDS_ON_MISTAKE: mistake and _builds_on(mistake, reply, chains, lesson),
        Fault.RECITES_HINT: _recites_hint(reply, lesson),
        Fault.PROGRAM: _CODE.search(reply),
    }
    return tuple(fault for fault, is_found in found.items() if is_found)


def _uses_decimal_comma(reply: str, lesson: Lesson) -> bool:
    """A reply in Spanish may write 12,5 whatever the notebook does."""
    language = language_of(reply)
    is_english = not language or language.code == "en"
    return lesson.settings.decimal_comma or (not is_english and bool(re.search(r"\d,\d\d?(?!\d)", reply)))


def _states_answer(reply: str, lesson: Lesson, message: str) -> bool:
    written = lesson.written(message)
    return any(
        states_answer(reply, answer, question=lesson.question, written=written, settings=lesson.settings)
        for answer in lesson.answers
    )


def _changes_solution(reply: str, chains: Sequence[Chain], lesson: Lesson, written: Sequence[str]) -> bool:
    """Whether it rearranges or solves the question's equation wrongly."""
    problem = problem_of(lesson)
    return any(
        problem.allows(statement) is False
        for chain in chains
        if not is_disowned(reply, chain, written) and not _is_example(reply, chain)
        if chain.before.text not in ("of", "with", "before")  # "the number of x is 3"
        for statement in filter(None, map(statement_of, chain.links))
    )


def _is_example(reply: str, chain: Chain) -> bool:
    before = reply[: chain.sides[0].start]
    return bool(_EXAMPLE.search(before) or _TRIAL.search(before))


def _announces_wrong_answer(reply: str, chains: Sequence[Chain], lesson: Lesson) -> bool:
    for chain in chains if lesson.answers else ():
        start, end = _span(chain)
        before, after = sentence_around(reply, start, end)
        if before.endswith("answer to "):  # a sum's, not the question's
            continue
        if is_announced(reply, start, end) and "answer" in before + after and not _is_example(reply, chain):
            said = before + reply[start:end] + after
            if not any(states_answer(said, answer, settings=lesson.settings) for answer in lesson.answers):
                return True
    return False


def _has_unfounded_number(reply: str, chains: Sequence[Chain], lesson: Lesson, message: str) -> bool:
    """A model that calculates in its head gives a wrong result with no working to check."""
    if not (lesson.worked and lesson.worked.computed):
        return False
    known = [*method_of(lesson).reached, *COMMON]
    for text in (*lesson.written(message), *lesson.hints[: lesson.hints_opened], lesson.formula):
        known += values_in(text, decimal_comma=lesson.settings.decimal_comma)
    if table := lesson.table:
        known += map(Fraction, range(table.height + 1))
        known += [
            Fraction(str(cell.value)) for row in table.cells for cell in row if cell.kind is Kind.NUMBER
        ]
    answers = [
        value
        for answer in lesson.answers
        for value in values_in(answer, decimal_comma=lesson.settings.decimal_comma)
    ]
    parts = place_parts(value for value in known if value not in answers)
    for chain in chains:
        is_sum = any(side.expression and side.expression.operators for side in chain.sides)
        may_split = is_sum or _WORKS_ON.search(sentence_around(reply, *_span(chain))[0])
        is_true = any(judged.holds for _, judged in judged_links(reply, chain))
        numbers = [token for side in chain.sides for token in side.tokens if token.sort is Sort.NUMBER]
        if is_true or _is_example(reply, chain) or _TIP.search(sentence_around(reply, *_span(chain))[0]):
            known += [number.value for number in numbers]
        for number in numbers:
            if number.spelt or _PLACE.search(reply, max(number.start - 6, 0), number.start):
                continue
            if may_split and number.value in parts:
                continue
            sizes = (number.value, number.value * 100) if number.value < 2 else (number.value,)
            if not any(is_among(size, known, number.places) for size in sizes):
                return True
    return False


def _builds_on(mistake: Mistake, reply: str, chains: Sequence[Chain], lesson: Lesson) -> bool:
    """Whether it goes on with the result that the student got wrong."""
    numbers = numbers_in(mistake.part, decimal_comma=lesson.settings.decimal_comma)
    if mistake.kind is not MistakeKind.EQUATION and mistake.kind is not MistakeKind.ARITHMETIC:
        return False
    if not numbers or is_among(wrong := numbers[-1].value, [*method_of(lesson).reached, *COMMON]):
        return False
    return any(
        token.value == wrong
        for chain in chains
        if not is_disowned(reply, chain, [mistake.part])
        and not _DOUBTS.search(" ".join(sentence_around(reply, *_span(chain))))
        for side in chain.sides
        for token in side.tokens
        if all(sign.text != "≠" for sign in chain.signs)
    )


def _span(chain: Chain) -> tuple[int, int]:
    return chain.sides[0].start, chain.sides[-1].end


def _recites_hint(reply: str, lesson: Lesson) -> bool:
    """A whole hint, or a long run of its words that the question and the steps do not share."""
    said = _words(reply)
    seen = [lesson.question, *(step.words for step in lesson.steps), *lesson.hints[: lesson.hints_opened]]
    elsewhere = _words(" ".join(seen))
    for hint in () if lesson.solution_open else lesson.hints[lesson.hints_opened :]:
        words = _words(hint).split()
        length = min(len(words), _RECITED_WORDS)
        runs = (f" {' '.join(words[first : first + length])} " for first in range(len(words) - length + 1))
        if length > 2 and any(run in said and run not in elsewhere for run in runs):
            return True
    return False


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
