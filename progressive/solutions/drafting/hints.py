"""A ladder of hints: a nudge, the first thing to find, results on the way, and the last calculation."""

import re
from dataclasses import dataclass
from fractions import Fraction

from progressive.program.execution import Step, Value
from progressive.program.syntax import bare, parse, text_of, walk
from progressive.solutions.drafting.phrases import phrases, rounding_phrase, upper_first
from progressive.solutions.drafting.steps import label_of
from progressive.solutions.filling import fill
from progressive.solutions.numerals import counts_in, number_of, numerals_in, places_of, values_in
from progressive.solutions.script import RESULT, Basis, Script, ScriptStep, reference_to, working_of

_MOST_STAGES = 3
_MOST_GIVENS = 5
_ORDER = re.compile(r"^(?:Calculate|Compute|Find|Determine|Work out) ")
_ADJECTIVES = "Original|New|Final|Initial|Sale|Unit|First|Second|Third|Remaining|Daily|Weekly|Monthly|Yearly"
_LOOP = re.compile(r"(?:for|while|do)\b")


@dataclass(frozen=True)
class _Rung:
    number: int
    words: str
    step: Step

    @property
    def is_work(self) -> bool:
        """A division that does not cancel has no working, since its value says it all."""
        works = re.search(r"[\w\])]\s*\(|=.*(?:[a-z]\s*/|/\s*[a-z])", self.step.code, re.IGNORECASE)
        return bool(self.step.working or works or _LOOP.match(self.step.code))

    @property
    def task(self) -> str:
        words = self.words.rstrip(".: ")
        return words if words.endswith("?") else f"Find {words}." if len(words) < 3 else f"{words}."

    @property
    def thing(self) -> str:
        """Its words as they would follow "work out", or nothing where they are a sentence."""
        words = upper_first(_ORDER.sub("", self.words.partition(" = ")[0]).rstrip(". "))
        nouns = "|".join(phrases()["nouns"].split())
        opening = re.match(rf"(?:(The|What|How|Their|Its)|{nouns}|(?:{_ADJECTIVES}) (?i:{nouns})$)\b", words)
        if not opening or re.search(
            r"[?:=.,;]|^(?!What|How).*\b(?:is|are|was|were|will|has|have|costs|by \w+ing)\b", words
        ):
            return ""
        return ("" if opening[1] else "the ") + words[0].lower() + words[1:]

    def worded(self, phrase: str, **details: str) -> str:
        if self.thing:
            return str(phrases()["things"][phrase].format(thing=self.thing, **details))
        task = self.words.rstrip(".: ") if phrase == "found" else self.task
        return str(phrases()["tasks"][phrase].format(task=task, **details))


def hints_of(steps: tuple[ScriptStep, ...], basis: Basis) -> tuple[str, ...]:
    assert basis.execution is not None
    rungs = [
        _Rung(number, step.words, basis.execution.steps[step.source - 1])
        for number, step in enumerate(steps, 1)
        if step.source not in {None, RESULT} and step.source
    ]
    work = [rung for rung in rungs if rung.is_work]
    # What follows the last real calculation only rounds it, or writes it in another way.
    while len(work) > 1 and all(_is_answer(rung.step.value, basis) for rung in work[-2:]):
        work.pop()

    def safe(*choices: str) -> str:
        filled = fill(Script(steps, hints=choices), basis).hints
        return next(
            (hint for hint, text in zip(choices, filled, strict=True) if not gives_away(text, basis)), ""
        )

    hints = [safe(*_nudges(rungs, work))]
    if work:
        hints += [safe(*choices) for choices in _stages(work, basis)]
    return tuple(dict.fromkeys(hint for hint in hints if hint))


def gives_away(text: str, basis: Basis) -> bool:
    """Whether a filled-in hint has the answer in it, where that is not one of the question's own numbers."""
    comma = basis.marking.decimal_comma
    givens = values_in(basis.question, decimal_comma=comma)
    bare_text = re.sub(r"\^\{?\d+\}?", "", text)
    numbers = {n.value for n in numerals_in(bare_text, decimal_comma=comma) if not n.is_label}
    numbers |= {count.value for count in counts_in(text) if count.value > 1}
    if (answer := number_of(basis.answer)) is None:
        latex = (basis.answer.latex or basis.answer.text) if basis.answer else ""
        whole = re.search(rf"(?<![\w.^]){re.escape(latex)}(?![\w.^])", text)
        return bool(whole) and latex not in basis.question
    parts = re.findall(r"\\frac\{(\d{1,400})\}\{([1-9]\d{0,400})\}", text)
    fractions = {Fraction(int(above), int(below)) for above, below in parts}
    if _asks_percentage(basis) and abs(answer) / 100 in fractions | (numbers - givens):
        return True
    in_lowest_terms = (str(abs(answer.numerator)), str(answer.denominator))
    return in_lowest_terms in parts or any(_is_near(number, abs(answer)) for number in numbers - givens)


def _asks_percentage(basis: Basis) -> bool:
    return bool(re.search(r"what per ?cent|percentage|as a per ?cent", basis.question, re.IGNORECASE))


def _is_near(number: Fraction, answer: Fraction) -> bool:
    """Whether it is the answer, or rounds to it."""
    places = places_of(answer)
    return number == answer or bool(places and abs(number - answer) <= Fraction(1, 2 * 10**places))


def _is_answer(value: Value | None, basis: Basis) -> bool:
    assert basis.execution is not None
    number, answer = number_of(value), number_of(basis.answer)
    if number is not None and answer is not None and (_is_near(number, answer) or round(number) == answer):
        return True
    if number is not None and number * 100 == answer and _asks_percentage(basis):
        return True
    return value in (basis.answer, basis.execution.answer)


def _nudges(rungs: list[_Rung], work: list[_Rung]) -> list[str]:
    words = phrases()["hints"]
    givens = [rung for rung in rungs if not rung.is_work and number_of(rung.step.value)]
    labels = [rung.thing or label_of(rung.step).lower() for rung in givens]
    # A list that left out a given with no readable name would mislead.
    is_whole = all(len(label) > 2 and label != "the answer" for label in labels)
    labels = list(dict.fromkeys(labels)) if is_whole else []
    nudge = (_technique(work[0]) if work else {}).get("nudge")
    if nudge and len(labels) < 2:
        return [nudge, words["nudge"]]
    if 2 <= len(labels) <= _MOST_GIVENS:
        return [words["givens"].format(givens=", ".join(labels)), words["nudge"]]
    return [words["nudge"]]


def _stages(work: list[_Rung], basis: Basis) -> list[list[str]]:
    """For each hint after the nudge, its wordings from the fullest to the barest."""
    words, last = phrases()["hints"], len(work) - 1
    chosen = sorted({round(last * stage / (_MOST_STAGES - 1)) for stage in range(_MOST_STAGES)})
    stages = []
    for place in chosen:
        rung, advice = work[place], _technique(work[place]).get("advice", "")
        lead = "only" if not last else "first" if not place else "last" if place == last else "next"
        ask = rung.worded(lead) if rung.words != phrases()["steps"]["answer"] else ""
        ask = f"{ask} {advice}".strip()
        earlier = work[place - 1] if place else None
        if earlier and not _is_answer(earlier.step.value, basis) and _is_short(earlier.step.value):
            found = earlier.worded("found", value=reference_to(earlier.number))
            stages.append([f"{found}\n{ask}".strip(), ask, advice])
        else:
            stages.append([ask, advice])
    final = work[-1]
    rounding = rounding_phrase(basis.marking)
    ending = f" {words['round'].format(rounding=rounding)}" if rounding else ""
    closing = [_technique(final).get("closing", words["check"]) + ending]
    if final.step.working and len(final.step.working) < 300:
        if "closing" not in _technique(final):
            closing.insert(0, words["calculation"].format(working=working_of(final.number)) + ending)
        else:
            closing.insert(0, words["restated"].format(working=working_of(final.number), closing=closing[0]))
    return [*stages, closing]


def _is_short(value: Value | None) -> bool:
    return value is not None and len(value.text) <= 60 and value.text not in {"true", "false"}


def _technique(rung: _Rung) -> dict[str, str]:
    """What to say of the function that a step calls, or of its one operation."""
    code = re.sub(r"//.*", "", rung.step.code)
    if _LOOP.match(code):
        return dict(phrases()["loop"])
    for technique in phrases()["techniques"]:
        if re.search(technique["code"], code):
            return dict(technique)
    signs = {
        text_of(sign).removesuffix("=")
        for node in walk(parse(code))
        if node.type in ("binary_expression", "augmented_assignment_expression")
        and (sign := bare(node).child_by_field_name("operator"))
    }
    if re.search(r"\d ?/ ?\d", code) and len(signs) > 1 and not re.search(r"[^\d ] ?/|/ ?[^\d ]", code):
        signs.discard("/")  # The strokes of 3/4 + 2/5 only write fractions.
    verbs = [verb for sign, verb in phrases()["operations"].items() if sign in signs]
    if not 0 < len(verbs) == len(signs) <= 2:
        return {}
    return {"advice": phrases()["hints"]["operations"].format(verbs=" and ".join(verbs))}
