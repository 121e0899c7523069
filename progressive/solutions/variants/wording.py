"""Carries new givens into a solution's words, and finds the numbers that those words hold in place."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from progressive.solutions.drafting import draft
from progressive.solutions.numerals import (
    Numeral,
    counts_in,
    decimal_text,
    number_of,
    numerals_in,
    replaced,
    values_in,
)
from progressive.solutions.script import Basis, Script, ScriptStep
from progressive.solutions.variants.givens import constants_for
from progressive.solutions.variants.records import CannotVary


@dataclass
class Wording:
    """`held` are numbers that the words have, and that no variant would change there."""

    script: Script
    decimal_comma: bool
    following: dict[str, list[Numeral]] = field(default_factory=dict)
    held: set[Fraction] = field(default_factory=set)

    def with_givens(self, new: dict[Fraction, Fraction]) -> Script:
        def follow(text: str) -> str:
            return with_values(text, self.following.get(text, []), new, decimal_comma=self.decimal_comma)

        return replace(
            self.script,
            steps=tuple(ScriptStep(follow(step.words), step.source) for step in self.script.steps),
            conclusion=follow(self.script.conclusion),
            hints=tuple(map(follow, self.script.hints)),
        )


def read_wording(script: Script, basis: Basis) -> Wording:
    """A given follows where it stands among the same words as in the question or the first draft."""
    assert basis.execution is not None
    comma = basis.marking.decimal_comma
    wording = Wording(script, comma)
    givens = {numeral.value for numeral in numerals_in(basis.question, decimal_comma=comma)}
    drafted = draft(basis).texts
    settings = {
        _setting(numeral)
        for text in (basis.question, *drafted)
        for numeral in numerals_in(text, decimal_comma=comma)
    }
    results = {abs(n) for step in basis.execution.steps if (n := number_of(step.value)) is not None}
    results |= {abs(number_of(basis.answer) or Fraction(0))}
    known = values_in(basis.question, decimal_comma=comma) | constants_for(basis.question) | {0, 1, 2}
    for text in script.texts:
        wording.held |= {count.value for count in counts_in(text)}
        for numeral in numerals_in(text, decimal_comma=comma):
            if re.search(r"\bsteps? $", numeral.before, re.IGNORECASE) or numeral.is_rounding:
                continue
            is_fixed = _is_notation(numeral) or (text not in drafted and _is_in_a_calculation(numeral))
            if numeral.value in givens and _setting(numeral) in settings and not is_fixed:
                wording.following.setdefault(text, []).append(numeral)
            elif numeral.value in known | results or numeral.is_label or text in drafted:
                wording.held.add(numeral.value)
            else:
                raise CannotVary(
                    f"The solution's wording has {decimal_text(numeral.value)} typed into it, which would "
                    "not change with the question. Insert a step's value in its place, or take it out."
                )
    return wording


def with_values(
    text: str, numerals: list[Numeral], new: dict[Fraction, Fraction], *, decimal_comma: bool
) -> str:
    """The text with each of the numerals at its new value, and "a" or "an" to fit."""
    replacements = {}
    for numeral in numerals:
        if new.get(numeral.value, numeral.value) == numeral.value:
            continue
        written = numeral.rewritten(new[numeral.value], decimal_comma=decimal_comma)
        if article := re.search(r"(?<!\w)([Aa]n? )([$£€]?)$", numeral.before):
            whole = str(int(new[numeral.value]))
            takes_an = whole.startswith("8") or (whole.startswith(("11", "18")) and len(whole) % 3 == 2)
            if article[1][0] == "a" or re.search(r"(?:^|[.?!]\s+)$", numeral.before[: article.start()]):
                written = f"{article[1][0]}{'n' * takes_an} {article[2]}{written}"
                start = numeral.start - len(article[0])
                replacements[replace(numeral, start=start, text=article[0] + numeral.text)] = written
                continue
        replacements[numeral] = written
    return replaced(text, replacements)


def _is_notation(numeral: Numeral) -> bool:
    """A label, or a piece of a name, a power or a fraction."""
    is_attached = re.search(r"(?:[^\W\d_]|\d[/:]|\^)$", numeral.before) or re.match(r"[/:]\d", numeral.after)
    return numeral.is_label or bool(is_attached)


def _is_in_a_calculation(numeral: Numeral) -> bool:
    return bool(
        re.search(r"[\d)] ?[-+×÷*/=] ?$", numeral.before) or re.match(r" ?[-+×÷*=] ?[\d$(]", numeral.after)
    )


def _setting(numeral: Numeral) -> tuple[Fraction, str, str]:
    before, after = re.search(r"(\w+)\W*$", numeral.before), re.search(r"\w+", numeral.after)
    return numeral.value, before[1].lower() if before else "", after[0].lower() if after else ""
