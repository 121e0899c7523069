"""Compare two answers of any kind."""

from collections.abc import Sequence as Items
from dataclasses import replace
from math import gcd

import sympy

from progressive.marking.amounts import compare_amounts
from progressive.marking.answers import Amount, Answer, Region, Relation, Sequence, Solutions, Time, Words
from progressive.marking.clock import HALF_DAY
from progressive.marking.conversion import convert
from progressive.marking.demands import Demands
from progressive.marking.equality import equal
from progressive.marking.meaning import as_region
from progressive.marking.relations import compare_regions, compare_relations
from progressive.marking.rules import Rules, best, right, undecided, worst, wrong
from progressive.marking.settings import DEFAULTS, Form
from progressive.marking.syntax import NO_UNIT, UNTYPED
from progressive.marking.verdicts import RIGHT, WRONG, Mark, Verdict
from progressive.marking.words import same_words

_ORDER = wrong("Check the order.")


def compare(key: Answer, given: Answer, rules: Rules) -> Mark:
    if isinstance(given, Solutions) and given.items and not isinstance(key, Solutions | Sequence | Region):
        return _compare_repeated(key, given, rules)
    if isinstance(key, Relation) or isinstance(given, Relation) or _is_rearranged(key, given):
        return compare_relations(key, given, rules)
    if not _same_name(key.name, given.name):
        return wrong("Check which letter the question asks about.")
    if isinstance(key, Region) or isinstance(given, Region):
        return compare_regions(key, given, rules)
    key, given = _as_vector(key, given), _as_vector(given, key)
    match key, given:
        case Amount(), Amount():
            return compare_amounts(key, given, rules)
        case Solutions(), _:
            return _compare_solutions(key, given, rules)
        case Sequence(), _:
            return _compare_sequences(key, given, rules)
        case Time(), Time():
            return _compare_times(key, given)
        case Words(), Words() if same_words(key.text, given.text):
            return RIGHT
    return WRONG


def _compare_repeated(key: Answer, given: Solutions, rules: Rules) -> Mark:
    """One answer may be said twice, as in "1/2 or 0.5". Two that differ are a hedge, however close."""
    items = [replace(item, name=item.name or given.name) for item in given.items]
    mark = worst(*(compare(key, item, rules) for item in items))
    exactly = Rules(DEFAULTS, Demands())
    is_hedge = mark.verdict is Verdict.INCORRECT or any(
        compare(items[0], item, exactly).verdict is Verdict.INCORRECT for item in items[1:]
    )
    return wrong("Give one answer only.") if is_hedge else mark


def _same_name(first: str, second: str) -> bool:
    """Only letters can clash: "area", "f(x)" and "y" may all name the same thing."""
    letters = [name.partition("_")[0].lower() for name in (first, second)]
    return any(len(letter) != 1 for letter in letters) or letters[0] == letters[1]


def _as_vector(answer: Answer, other: Answer) -> Answer:
    """3i - j is (3, -1) where the other side is a vector."""
    if not (isinstance(answer, Amount) and isinstance(other, Sequence) and other.style in ("()", "⟨⟩", "[]")):
        return answer
    j, k = sympy.symbols("j k")
    if not answer.value.has(j, k) or len(other.items) > 3:
        return answer
    axes = (sympy.I, j, k)[: len(other.items)]
    value = sympy.expand(answer.value)
    parts = [value.coeff(axis) for axis in axes]
    if sympy.expand(sum(part * axis for part, axis in zip(parts, axes, strict=True))) != value:
        return answer
    return Sequence(tuple(Amount(part, UNTYPED) for part in parts), "⟨⟩")


def _is_rearranged(key: Answer, given: Answer) -> bool:
    is_formula = isinstance(key, Amount) and isinstance(given, Amount) and not key.value.is_number
    return is_formula and not _same_name(key.name, given.name)


def _compare_times(key: Time, given: Time) -> Mark:
    if (key.seconds - given.seconds) % HALF_DAY:
        return WRONG
    if key.knows_half and given.knows_half:
        return RIGHT if key.seconds == given.seconds else wrong("Check which half of the day it is.")
    if key.seconds == given.seconds:
        return right("Remember am or pm." if key.knows_half and not 0 < key.seconds < 10 * 3600 else "")
    if key.knows_half:
        return wrong("Say whether it is am or pm, or use the 24-hour clock.")
    return undecided("The key does not say am or pm, so a teacher will decide.")


def _compare_solutions(key: Solutions, given: Answer, rules: Rules) -> Mark:
    wanted = [replace(item, name=item.name or key.name) for item in key.items]
    holds_points = any(isinstance(item, Sequence) for item in wanted)
    if isinstance(given, Sequence) and (not holds_points or isinstance(given.items[0], Sequence)):
        is_array = rules.is_result and given.style in ("[]", "matrix")
        is_numbered = (
            given.style == "named" and len({item.name.partition("_")[0] for item in given.items}) == 1
        )
        if is_array or is_numbered or (given.style == "named" and _has_units(wanted)):
            given = Solutions(given.items, True)
        elif key.is_plain_list and given.style in ("()", "named"):
            return _in_order(wanted, given.items, rules)
        else:
            return WRONG
    typed = (
        [replace(item, name=item.name or given.name) for item in given.items]
        if isinstance(given, Solutions)
        else [given]
    )
    if not wanted:
        is_none = isinstance(given, Words) and given.text.lower() == "none"
        return RIGHT if not typed or is_none else WRONG
    if key.is_plain_list and rules.demands.is_ordered:
        return _in_order(wanted, typed, rules)
    return _in_any_order(wanted, typed, rules, counts_repeats=key.is_plain_list)


def _has_units(items: Items[Answer]) -> bool:
    return all(isinstance(item, Amount) and item.unit.powers and not item.name for item in items)


def _in_any_order(wanted: Items[Answer], typed: Items[Answer], rules: Rules, *, counts_repeats: bool) -> Mark:
    table = [[compare(key, given, rules) for given in typed] for key in wanted]
    found = [best(WRONG, *row) for row in table]
    used = [best(WRONG, *column) for column in zip(*table, strict=True)]
    all_found, all_used = (worst(*marks).verdict is not Verdict.INCORRECT for marks in (found, used))
    if all_found and all_used:
        if (counts_repeats or len(wanted) == len(typed)) and not _pairs_up(table):
            return wrong("Check how many times each value appears.")
        return worst(*found, *used)
    if all_used and typed:
        return wrong("Right so far, but the answer is not complete.")
    if all_found:
        return wrong("One of these does not belong. Check each of them.")
    return worst(*used, *found)


def _pairs_up(table: list[list[Mark]]) -> bool:
    """Whether each wanted value can have a typed value of its own."""
    owners: dict[int, int] = {}

    def place(row: int, tried: set[int]) -> bool:
        for column, mark in enumerate(table[row]):
            if mark.verdict is not Verdict.INCORRECT and column not in tried:
                tried.add(column)
                if column not in owners or place(owners[column], tried):
                    owners[column] = row
                    return True
        return False

    return len(table) == len(table[0]) and all(place(row, set()) for row in range(len(table)))


def _in_order(wanted: Items[Answer], typed: Items[Answer], rules: Rules) -> Mark:
    if len(wanted) != len(typed):
        return wrong("Check how many parts the answer needs.")
    mark = worst(*(compare(key, given, rules) for key, given in zip(wanted, typed, strict=True)))
    if mark.verdict is Verdict.INCORRECT:
        shuffled = _in_any_order(wanted, typed, rules, counts_repeats=True)
        return _ORDER if shuffled.verdict is Verdict.CORRECT else mark
    return mark


def _compare_sequences(key: Sequence, given: Answer, rules: Rules) -> Mark:
    if key.style == "ratio":
        is_ratio = isinstance(given, Sequence) and (
            given.style == "ratio" or (rules.is_result and given.style == "[]")
        )
        if is_ratio and isinstance(given, Sequence):
            return _compare_ratios(key, given, rules)
        return WRONG if isinstance(given, Words) else wrong("Write the answer as a ratio.")
    is_point = key.style in ("()", "⟨⟩", "named")
    if isinstance(given, Solutions) and given.is_plain_list and is_point:
        mark = _in_order(_by_name(key), given.items, rules)
        reminder = "Remember to say which is which." if key.style == "named" else "Remember the brackets."
        return right(reminder) if mark.verdict is Verdict.CORRECT else mark
    if (
        isinstance(given, Solutions)
        and key.style == "named"
        and len({item.name[0] for item in key.items}) == 1
    ):
        return _in_any_order(key.items, given.items, rules, counts_repeats=True)
    if not isinstance(given, Sequence):
        return WRONG
    if key.style == given.style == "named":
        wanted, typed = (sorted(side.items, key=lambda item: item.name.lower()) for side in (key, given))
        if [item.name.lower() for item in wanted] != [item.name.lower() for item in typed]:
            return wrong("Check which letters the question asks about.")
        return _in_order(wanted, typed, rules)
    if _styles_agree(key, given, rules):
        return _in_order(_by_name(key), _by_name(given), rules)
    if {key.style, given.style} <= {"()", "[]", "(]", "[)"}:
        mark = _in_order(key.items, given.items, rules)
        if mark.verdict is Verdict.INCORRECT:
            return mark
        # Infinity is never included, whichever bracket is typed.
        if (
            as_region(key)
            and as_region(given)
            and compare_regions(key, given, rules).verdict is Verdict.CORRECT
        ):
            return right("Use a round bracket next to infinity.")
        return wrong("Check the brackets: they say whether each end is included.")
    return WRONG


def _by_name(sequence: Sequence) -> Items[Answer]:
    """The parts of "y = 2, x = 1" as a point has them."""
    if sequence.style == "named" and all(item.name.lower() in ("x", "y", "z") for item in sequence.items):
        return sorted(sequence.items, key=lambda item: item.name.lower())
    return sequence.items


def _styles_agree(key: Sequence, given: Sequence, rules: Rules) -> bool:
    styles = {key.style, given.style}
    if len(styles) == 1 or styles <= {"()", "⟨⟩", "named"}:
        return True
    if "remainder" in styles or "ratio" in styles:
        return rules.is_result and given.style == "[]"
    if not styles <= {"()", "[]", "⟨⟩", "named", "matrix"}:
        return False
    could_be_intervals = styles == {"()", "[]"} and as_region(key) is not None
    return not could_be_intervals or (rules.is_result and given.style == "[]")


def _compare_ratios(key: Sequence, given: Sequence, rules: Rules) -> Mark:
    units = {item.unit for item in key.items if isinstance(item, Amount)}
    if len(units) == 1 and units != {NO_UNIT}:
        return _in_order(key.items, given.items, rules)  # £20 : £30 gives shares, and £2 : £3 is not them
    wanted, typed = _ratio_parts(key), _ratio_parts(given)
    if wanted is None or typed is None or len(wanted) != len(typed):
        return WRONG
    if not _in_proportion(wanted, typed):
        if rules.settings.rounds or rules.settings.tolerance:
            return _in_order(key.items, given.items, rules)
        return _ORDER if _in_proportion(wanted, typed[::-1]) else WRONG
    must_reduce = rules.settings.required_form == Form.LOWEST_TERMS or (
        Form.LOWEST_TERMS in rules.demands.forms and _is_reduced(wanted)
    )
    is_like_key = wanted == typed and not all(part.is_Integer for part in wanted)
    if must_reduce and not rules.is_result and not (_is_reduced(typed) or is_like_key):
        return wrong("Right ratio, not in lowest terms.")
    return RIGHT


def _ratio_parts(ratio: Sequence) -> list[sympy.Expr] | None:
    """The parts as plain numbers: 1 cm : 2 m is 1 : 200."""
    amounts = [item for item in ratio.items if isinstance(item, Amount)]
    unit = amounts[0].unit.powers if amounts else ()
    parts = [convert(a.value, a.unit.powers, unit) if unit and a.unit.powers else a.value for a in amounts]
    return None if len(parts) != len(ratio.items) or any(part is None for part in parts) else parts


def _in_proportion(first: list[sympy.Expr], second: list[sympy.Expr]) -> bool:
    pivot = next((index for index, part in enumerate(first) if part != 0), None)
    if pivot is None or second[pivot] == 0:
        return first == second
    return all(equal(a * second[pivot], b * first[pivot]) for a, b in zip(first, second, strict=True))


def _is_reduced(parts: list[sympy.Expr]) -> bool:
    return all(part.is_Integer for part in parts) and gcd(*map(int, parts)) == 1
