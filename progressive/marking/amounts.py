"""Compare two amounts: their units, then their values, then the form."""

from dataclasses import replace
from itertools import product

import sympy
from sympy import Expr

from progressive.marking import forms
from progressive.marking.answers import Amount, as_fraction
from progressive.marking.conversion import Powers, convert, leeway, settle
from progressive.marking.equality import equal
from progressive.marking.precision import compare_values
from progressive.marking.rules import Rules, best, right, undecided, wrong
from progressive.marking.settings import Form
from progressive.marking.syntax import NO_UNIT, UNTYPED, Kind, Node
from progressive.marking.units import MONEY
from progressive.marking.verdicts import WRONG, Mark, Verdict
from progressive.marking.words import DIRECTIONS, label_of

_SHARES = {(("percent", 1),): 100, (("permille", 1),): 1000}
_DEGREES = (("degree", 1),)
_UNITS = wrong("Check your units.")
_UNSETTLED = undecided("One of these units has no single agreed size, so a teacher will decide.")
_MORE, _FEWER = {"more", "extra"}, {"less", "fewer"}
_OPPOSITES = (({"left"}, {"right"}), (_MORE, _FEWER), (_FEWER, _MORE))
_ABOUT_MONEY = label_of(["change", "profit", "interest", "off", "more"])
_PEOPLE = {"person", "student", "pupil", "child", "kid"}


def compare_amounts(key: Amount, given: Amount, rules: Rules) -> Mark:
    if _depends_on_unit_size(key, given, rules):
        return _UNSETTLED
    key = _in_required_unit(key, rules)
    if key.unrounded and not rules.settings.rounds:
        return best(
            *(compare_amounts(k, given, rules) for k in (key.unrounded, replace(key, unrounded=None)))
        )
    mark = _compare(key.unrounded or key, given, rules)
    if given.unrounded and not rules.settings.rounds:
        return best(mark, _compare(key, given.unrounded, rules))
    return mark


def _depends_on_unit_size(key: Amount, given: Amount, rules: Rules) -> bool:
    """Whether the answer may be right or wrong according to which gallon, ton or month is meant."""
    required = (rules.required_unit or NO_UNIT).powers
    wanted, typed = key.unit.powers or required or rules.demands.unit.powers, given.unit.powers or required
    if not (wanted and typed and wanted != typed and (share := leeway(typed, wanted))):
        return False
    if (value := convert(given.value, typed, wanted)) is None or key.value == 0:
        return False
    ratio = as_fraction(value / key.value)
    return ratio is not None and 1 / (1 + share) <= ratio <= 1 + share


def _in_required_unit(key: Amount, rules: Rules) -> Amount:
    if not (unit := rules.required_unit):
        return key
    if not key.unit.powers:
        return replace(key, unit=replace(unit, label=unit.label | key.unit.label))
    value = convert(key.value, key.unit.powers, unit.powers)
    return key if value is None or value == key.value else replace(key, value=value, unit=unit)


def _compare(key: Amount, given: Amount, rules: Rules) -> Mark:
    marks = []
    for value, reminder in _readings(key, given, rules):
        mark = compare_values(key, given, value, rules)
        if mark.verdict is Verdict.CORRECT:
            problem = _unit_problem(key, given, rules) or _form_problem(key, given, rules)
            return (
                wrong(problem) if problem else right(reminder) if reminder and not rules.is_result else mark
            )
        marks.append(mark)
    if given.unit.powers != key.unit.powers and given.unit.powers and equal(key.value, given.value):
        return _UNITS
    return best(WRONG, *marks)


def _readings(key: Amount, given: Amount, rules: Rules) -> list[tuple[Expr, str]]:
    """What the given amount may be in the key's unit, each with the reminder that it earns."""
    wanted, typed, value = key.unit.powers, given.unit.powers, given.value
    if wanted == typed:
        return [(value, "")]
    if not typed:
        if given.unit.label - key.unit.label - _ABOUT_MONEY:
            return []
        if wanted in _SHARES:
            return [(value * _SHARES[wanted], ""), (value, "Remember the percent sign.")]
        if wanted == _DEGREES and value.has(sympy.pi):
            return [(value * 180 / sympy.pi, ""), (value, "Remember the unit.")]
        return [(value, "Remember the unit.")]
    if not wanted:
        return [(reading, "") for reading in _without_unit(key, given, rules)]
    if (converted := convert(value, typed, wanted)) is not None:
        return [(converted, "")]
    price = tuple((name, power) for name, power in wanted if power > 0)
    if _is_rate(price) and (converted := convert(value, typed, price)) is not None:
        return [(converted, "Remember the whole unit.")]
    price = tuple((name, power) for name, power in typed if power > 0)
    if _is_rate(price) and (converted := convert(value, price, wanted)) is not None:
        return [(converted, "")]
    return []


def _without_unit(key: Amount, given: Amount, rules: Rules) -> list[Expr]:
    """What an amount with a unit may be, beside a key that has none."""
    typed, value = given.unit.powers, given.value
    if typed in _SHARES:
        # A key of 35 to "What percentage...?" has left its own sign out.
        is_percentage = rules.demands.about_percent and not key.unit.label
        keeps_number = is_percentage and (rules.demands.style == "percent" or _exceeds_one(key.value))
        return [value / _SHARES[typed], value] if keeps_number else [value / _SHARES[typed]]
    if typed == _DEGREES and key.value.has(sympy.pi):
        return [value * sympy.pi / 180]
    if asked := rules.demands.unit.powers:
        if (converted := convert(value, typed, asked)) is not None:
            return [converted]
        if not _measure_alike(typed, asked):
            return []
    is_measure = all(power > 0 and name not in MONEY for name, power in typed)
    return [] if key.unit.label and is_measure else [value]


def _measure_alike(first: Powers, second: Powers) -> bool:
    """Whether two units have a part in common: "30 mph" can answer "How many miles...?", "30 kg" cannot."""
    return any(
        convert(sympy.S.One, ((a, 1),), ((b, 1),)) is not None for (a, _), (b, _) in product(first, second)
    )


def _is_rate(top: Powers) -> bool:
    """Whether "per hour" may be left off, as from a price or an interest rate. From a speed it may not."""
    return len(top) == 1 and (top[0][0] in MONEY or top in _SHARES)


def _exceeds_one(value: Expr) -> bool:
    return bool(value.is_number and value.is_real and abs(value) > 1)


def _unit_problem(key: Amount, given: Amount, rules: Rules) -> str:
    if rules.is_result and given.unit == NO_UNIT:
        return ""
    wanted, typed = key.unit.label, given.unit.label
    said = [set(amount.unit.text.lower().split()) for amount in (key, given)]
    if (wanted & DIRECTIONS) - typed or any(a & said[0] and b & said[1] for a, b in _OPPOSITES):
        return "The number is right, but check the words that go with it."
    if wanted and typed and not (wanted <= typed or typed <= wanted or wanted | typed <= _PEOPLE):
        return "Check what the number counts."
    if (unit := rules.required_unit) and not rules.is_result:
        if given.unit == NO_UNIT:
            return "Right number, but the unit is missing."
        same_unit = settle(given.unit.powers, unit.powers) == settle(unit.powers, given.unit.powers)
        if not same_unit or given.node.kind is Kind.COMPOUND or not unit.label <= typed:
            return f"Right amount, but give it in {rules.settings.required_unit.strip()}."
    return ""


def _form_problem(key: Amount, given: Amount, rules: Rules) -> str:
    required, demands = rules.settings.required_form, rules.demands
    if (rules.is_result and given.value.is_number) or UNTYPED.kind in (key.node.kind, given.node.kind):
        return ""
    if required and (not rules.is_result or required in (Form.FACTORISED, Form.EXPANDED)):
        return forms.form_problem(given, key, required)
    if given.node == key.node and given.unit == key.unit:
        return ""
    for form in demands.forms:
        if not forms.form_problem(key, key, form) and (problem := forms.form_problem(given, key, form)):
            return problem
    if demands.simplifies and _terms(given.node) > max(
        _terms(key.node), len(sympy.Add.make_args(key.value.expand()))
    ):
        return "Right value, but it can be simplified further."
    if demands.style and _has_style(key, demands.style) and not _has_style(given, demands.style):
        article = "an" if demands.style[0] == "i" else "a"
        return f"Right value, but write it as {article} {demands.style.replace('percent', 'percentage')}."
    is_finished = forms.is_finished(given.node) or _is_exact_form(key, given, rules)
    if demands.works_out and forms.is_finished(key.node) and not is_finished:
        return "Right value so far. Finish working it out."
    return ""


def _is_exact_form(key: Amount, given: Amount, rules: Rules) -> bool:
    """Whether it is what the key's decimals stand for, as 5 sin 40° is for 3.21393804843."""
    if rules.settings.rounds or rules.tolerance or not key.places:
        return False
    return not given.value.is_Rational and not equal(key.value, given.value)


def _terms(node: Node) -> int:
    return len(node.bare.children) if node.bare.kind is Kind.SUM else 1


def _has_style(amount: Amount, style: str) -> bool:
    kind, is_share = amount.node.unsigned.kind, amount.unit.powers in _SHARES
    if style == "percent":
        return is_share or (_exceeds_one(amount.value) and kind is Kind.NUMBER)
    kinds = {
        "decimal": (Kind.NUMBER,),
        "fraction": (Kind.QUOTIENT, Kind.MIXED),
        "mixed number": (Kind.MIXED,),
        "improper fraction": (Kind.QUOTIENT,),
    }
    return kind in kinds[style] and not is_share
