"""Chooses the steps that a student reads, and takes the model's own arithmetic out of their words."""

import re
from fractions import Fraction

from progressive.program.execution import Step
from progressive.program.syntax import parse, text_of, walk
from progressive.program.wording import spelt_out
from progressive.solutions.answer_forms import AnswerForm, form_of
from progressive.solutions.drafting.phrases import phrases, rounding_phrase, upper_first
from progressive.solutions.numerals import (
    Numeral,
    counts_in,
    number_of,
    numerals_in,
    replaced,
    values_in,
)
from progressive.solutions.script import REFERENCE, RESULT, Basis, ScriptStep, reference_to

_COPY = re.compile(r"(?:(?:const|let|var)\s+)?[\w$]+\s*=\s*[A-Za-z_$][\w$]*\s*;?")
_NUMBER = r"[$£€]?\d[\d,]*(?:\.\d+)?%?"
_TERM = rf"\(*{_NUMBER}\)*(?: [a-z]+(?= ?[-+*×÷/=] ))?"
_SUM = rf"{_TERM}(?:(?: ?[+*×÷^] ?| [-−x/] | ?/ ?(?=.*=)){_TERM})+"
# "3 × 4 = 12", and a closing "= 12" or ": 3 × 4". The step shows the real calculation.
_ARITHMETIC = re.compile(
    rf"(?<![\w^*/+-])(?<![-+*/] ){_SUM}(?: ?[=≈] ?(?:{_SUM}|{_TERM}))+(?![\w^])(?: [a-z]+(?=[).,;]|$))?"
    rf"|(?:(?<=:)|(?<=[a-z]{{2}} [=(]) ?)\s*{_SUM}\.?$|(?<=[a-z]{{2}}) ?[=≈] ?{_NUMBER}(?: [a-z]+)?\.?$"
)
_LOOSE_END = re.compile(r"(?:[\s,;:=(-]|\b(?:so|is|are|which|that|gives?|i\.e\.|by|to|of|or|and)\b)+\.?$")
_POWER = re.compile(r"(?<=[\w)\]]) ?\*\* ?(?=[\d(]|[a-z]\b)")
_TIMES = re.compile(r"(?<=[\w)\]%])(?:\*| \* )(?=[\w(\[$£€])")
_HIGHEST_NAME = 10
_TURNS = re.compile(r"(?:, after repeating|^Repeat) (?:once|[\d,]+ times)$")
_ASIDE = re.compile(r" ?\([^()]*\)|(?:[,;:] | - )[^,;:]*(?:(?<=\d),\d[^,;:]*)*")


def steps_of(basis: Basis) -> tuple[ScriptStep, ...]:
    assert basis.execution is not None
    shown: list[tuple[int, Step]] = []
    for source, step in enumerate(basis.execution.steps, 1):
        is_copy = _COPY.fullmatch(step.code) and any(step.value == earlier.value for _, earlier in shown)
        if step.value and not is_copy:
            shown.append((source, step))
    givens = values_in(basis.question, decimal_comma=basis.marking.decimal_comma) | values_in(basis.question)
    values = [number_of(step.value) for _, step in shown]
    steps = [
        ScriptStep(_words(step, index, values, givens), source) for index, (source, step) in enumerate(shown)
    ]
    unrounded, answer = basis.execution.answer, basis.answer
    is_rounded = unrounded != answer and (
        number_of(answer) is None or number_of(answer) != number_of(unrounded)
    )
    form, is_worked_out = form_of(basis), any(step.value == answer and step.working for _, step in shown)
    if is_rounded and basis.marking.rounds:
        rewriting = f", and write it {form}" if form else ""
        steps.append(ScriptStep(f"Round {rounding_phrase(basis.marking)}{rewriting}", RESULT))
    elif form is AnswerForm.PERCENTAGE or (form and not is_worked_out):
        steps.append(ScriptStep(f"Write it {form}", RESULT))
    elif not any(step.value == unrounded for _, step in shown):
        steps.append(ScriptStep(phrases()["steps"]["answer"], RESULT))
    return tuple(steps)


def label_of(step: Step) -> str:
    """Its variable's name, with no number in it."""
    name = re.sub(r"\s*\d+", "", ", ".join(map(spelt_out, step.name.split(", ")))).strip()
    return name if name.lower() not in {"", "answer", "result"} else str(phrases()["steps"]["answer"])


def _words(step: Step, index: int, values: list[Fraction | None], givens: set[Fraction]) -> str:
    if _TURNS.search(step.words):
        return _loop_words(step, index, values, givens)
    if step.words == spelt_out(step.name):
        return step.words if re.search(r"\d", step.words) else label_of(step)
    return _checked(step.words, step, index, values, givens) or label_of(step)


def _loop_words(step: Step, index: int, values: list[Fraction | None], givens: set[Fraction]) -> str:
    """A loop with no comment of its own is told by the comments within it, or else by what it does."""
    comments = [text_of(node).strip("/* \n") for node in walk(parse(step.code)) if node.type == "comment"]
    told = [words for comment in comments[:4] if (words := _checked(comment, step, index, values, givens))]
    if told:
        doing = "; ".join(words[:1].lower() + words[1:].rstrip(".") for words in told)
        return f"{label_of(step)}, after repeating this: {doing}"
    name = re.escape(step.name)
    loops = phrases()["loops"]
    how = next((loop["words"] for loop in loops if re.search(loop["code"].replace("@", name), step.code)), "")
    return f"{label_of(step)}, {how}"


def _checked(
    comment: str, step: Step, index: int, values: list[Fraction | None], givens: set[Fraction]
) -> str:
    """The comment, with each number that is no given referred to its step or taken out."""
    words = re.sub(r"^(?:final )?answer ?: *(?=\S)", "", REFERENCE.sub("", comment), flags=re.IGNORECASE)
    words = _without(_ARITHMETIC.sub("", words), comment)
    constants = {numeral.value for numeral in numerals_in(re.sub(r"//.*", "", step.code))}
    known = givens | {Fraction(1)} | (constants if step.working else set())

    def typed(text: str) -> list[Numeral]:
        found = numerals_in(text) + [count for count in counts_in(text) if count.value > 2]
        return [n for n in found if n.value not in known and not _only_names(n)]

    # The step itself comes first, then the nearest before it. A later step's value is not yet known.
    places = {abs(value): place for place, value in enumerate(values[: index + 1]) if value is not None}
    references = {n: reference_to(places[n.value] + 1) for n in typed(words) if n.value in places}
    words = replaced(words, {n: text for n, text in references.items() if not _is_signed(n, values, places)})
    words = _without(_ASIDE.sub(lambda aside: "" if typed(aside[0]) else aside[0], words), words)
    # Markdown would take the stars of l*w*h for emphasis.
    words = _TIMES.sub(" × ", _POWER.sub("^", words))
    return upper_first(words) if re.search(r"[^\W\d_]", words) and not typed(words) else ""


def _only_names(numeral: Numeral) -> bool:
    """As in "day 2" and "x1", but not in "pay per day 7" or "Rs500"."""
    is_a_rate = re.search(r"\b(?:per|each|every|an?|one|the) \w+ ?$", numeral.before, re.IGNORECASE)
    is_ordinal = re.match(r"(?:st|nd|rd|th)\b", numeral.after)
    is_name = numeral.before[-1:].isalpha() or (numeral.is_label and not is_a_rate)
    return bool(is_ordinal) or (is_name and numeral.value <= _HIGHEST_NAME)


def _is_signed(numeral: Numeral, values: list[Fraction | None], places: dict[Fraction, int]) -> bool:
    """A reference brings its own sign, and cannot stand for a piece of a fraction."""
    is_piece = numeral.before.endswith(("/", "-")) or numeral.after.startswith("/")
    return is_piece or values[places[numeral.value]] != numeral.value


def _without(shortened: str, whole: str) -> str:
    """Tidy the place from which something was taken."""
    if shortened == whole:
        return whole
    tidied = re.sub(r"\( *\)| (?=[ ,;.])", "", shortened)
    return _LOOSE_END.sub("", tidied).strip(" ,;:")
