"""Work out what a tree means."""

from dataclasses import replace
from itertools import pairwise

import sympy

from progressive.marking.answers import (
    Amount,
    Answer,
    Region,
    Relation,
    Sequence,
    Solutions,
    Time,
    Words,
    as_fraction,
)
from progressive.marking.conversion import convert, settle
from progressive.marking.equality import equal
from progressive.marking.expressions import expression
from progressive.marking.rounding import round_to
from progressive.marking.syntax import NO_UNIT, Kind, Node, Unit
from progressive.marking.verdicts import Unreadable
from progressive.marking.words import Hedged

_REVERSED = str.maketrans("<>≤≥", "><≥≤")
_INTERVALS = ("()", "[]", "(]", "[)")


def interpret(tree: Node) -> Answer:
    """Raises `Unreadable`."""
    node = tree.bare
    match node.kind:
        case Kind.WORDS:
            return Words(node.text)
        case Kind.TIME:
            return Time(int(node.value), node.text == "24h")
        case Kind.NAMED_SET:
            return Region(sympy.Interval(-sympy.oo, sympy.oo)) if node.text == "ℝ" else Solutions(())
        case Kind.LIST:
            return _listed([interpret(child) for child in node.children], node.text)
        case Kind.BRACKETS if node.text == "{}":
            return _listed([interpret(child) for child in node.children], node.text)
        case Kind.BRACKETS if node.text in ("()", "[]") and _holds_rows(node):
            return Sequence(tuple(_sequence(row, "matrix") for row in node.children), "matrix")
        case Kind.BRACKETS:
            return _sequence(node, node.text)
        case Kind.MATRIX:
            rows = [_sequence(row, "matrix") for row in node.children]
            if len(rows[0].items) == 1:
                return Sequence(tuple(row.items[0] for row in rows), "⟨⟩")
            return Sequence(tuple(rows), "matrix") if len(rows) > 1 else replace(rows[0], style="⟨⟩")
        case Kind.RATIO:
            return Sequence(tuple(_amount(part) for part in node.children), "ratio")
        case Kind.REMAINDER:
            return _sequence(node, "remainder")
        case Kind.SETS:
            first, second = (_region(child).numbers for child in node.children)
            return Region(
                {"∪": sympy.Union, "∩": sympy.Intersection, "∖": sympy.Complement}[node.text](first, second)
            )
        case Kind.RELATION:
            return _relation(node)
        case Kind.MEASURE if node.children[0].bare.kind is Kind.BRACKETS and node.unit:
            inner = interpret(node.children[0])
            if isinstance(inner, Sequence | Solutions):
                return replace(inner, items=tuple(_with_unit(item, node.unit) for item in inner.items))
    if any(part.kind is Kind.SIGNED and part.text in "±∓" for part in node.walk()):
        return Solutions((_amount(node, 1), _amount(node, -1)))
    return _amount(node)


def as_region(answer: Answer) -> Region | None:
    """The set of real numbers that an answer can stand for, if any."""
    if isinstance(answer, Region):
        return answer
    if isinstance(answer, Amount):
        answer = Solutions((answer,), name=answer.name)
    if not isinstance(answer, Sequence | Solutions):
        return None
    ends = [item.value for item in answer.items if isinstance(item, Amount) and _is_real(item)]
    if len(ends) != len(answer.items):
        return None
    if isinstance(answer, Solutions):
        return Region(sympy.FiniteSet(*ends), name=answer.name)
    if answer.style in _INTERVALS and len(ends) == 2 and ends[0] < ends[1]:
        return Region(sympy.Interval(*ends, answer.style[0] == "(", answer.style[1] == ")"), name=answer.name)
    return None


def _holds_rows(node: Node) -> bool:
    return all(
        row.kind is Kind.BRACKETS and row.text == node.text and not row.is_group for row in node.children
    )


def _is_real(amount: Amount) -> bool:
    return bool(amount.value.is_number and amount.value.is_extended_real)


def _region(node: Node) -> Region:
    if node.kind is Kind.SYMBOL and node.text == "R":
        node = replace(node, kind=Kind.NAMED_SET, text="ℝ")
    if region := as_region(interpret(node)):
        return region
    raise Unreadable("An interval or a set belongs here, with its smaller end first.", node.position)


def _amount(node: Node, plus_minus: int = 0) -> Amount:
    node = node.bare
    if node.kind is Kind.MEASURE:
        return Amount(expression(node.children[0], plus_minus), node.children[0], node.unit or NO_UNIT)
    if node.kind is not Kind.COMPOUND:
        return Amount(expression(node, plus_minus), node)
    first, *rest = (_amount(part) for part in node.children)
    unit = replace(first.unit, powers=settle(first.unit.powers, rest[0].unit.powers))
    total, previous = first.value, first
    for part in rest:
        size = convert(sympy.S.One, part.unit.powers, previous.unit.powers)
        value = convert(part.value, part.unit.powers, unit.powers)
        if size is None or value is None or not size < 1:
            raise Unreadable("Two amounts are side by side. Put a comma between them.", part.node.position)
        total += -value if first.node.kind is Kind.SIGNED and first.node.text == "-" else value
        previous = part
    return Amount(total, node, unit)


def _with_unit(answer: Answer, unit: Unit) -> Answer:
    return replace(answer, unit=unit) if isinstance(answer, Amount) and answer.unit == NO_UNIT else answer


def _sequence(node: Node, style: str) -> Sequence:
    items = tuple(interpret(child) for child in node.children)
    return Sequence(items, "named" if _names_differ(items) else style)


def _names_differ(items: tuple[Answer, ...] | list[Answer]) -> bool:
    names = {item.name for item in items}
    return len(names) == len(items) > 1 and "" not in names


def _listed(items: list[Answer], joiner: str) -> Answer:
    if any(isinstance(item, Region) for item in items) and (combined := _combined(items, joiner)):
        return combined
    if joiner != "or" and _names_differ(items):
        return Sequence(tuple(items), "named")
    is_plain = joiner == "," and not any(item.name or isinstance(item, Solutions) for item in items)
    flat: list[Answer] = []
    for item in items:
        if isinstance(item, Solutions) and item.items:
            flat += [replace(inner, name=inner.name or item.name) for inner in item.items]
        else:
            flat.append(item)
    if isinstance(flat[-1], Amount) and flat[-1].unit.powers and not flat[-1].unit.sign:
        flat = [_with_unit(item, flat[-1].unit) for item in flat]
    return Solutions(tuple(flat), is_plain)


def _combined(items: list[Answer], joiner: str) -> Region | None:
    regions = [region for item in items if (region := as_region(item))]
    names = {region.name for region in regions} - {""}
    units = {region.unit for region in regions} - {NO_UNIT}
    if len(regions) != len(items) or len(names) > 1 or len(units) > 1:
        return None
    sets = [region.numbers for region in regions]
    common = sympy.Intersection(*sets)
    # A comma means "and" in "x > 1, x < 3" and "or" in "x < 1, x > 3".
    is_union = joiner == "or" or (joiner != "and" and common.is_empty)
    return Region(
        sympy.Union(*sets) if is_union else common, next(iter(units), NO_UNIT), next(iter(names), "")
    )


def _relation(node: Node) -> Answer:
    sides = [side.bare for side in node.children]
    if node.text == "∈" and sides[0].kind is Kind.SYMBOL:
        is_set = node.children[1].text in ("{}", "∅")
        return replace(interpret(sides[1]) if is_set else _region(sides[1]), name=sides[0].text)
    if set(node.text) <= set("=≈"):
        return _equation(sides)
    if not set(node.text) <= set("<>≤≥") and node.text != "≠":
        raise Unreadable("Write one equation or inequality at a time.", node.position)
    if node.text == "≠" and sides[1].kind is Kind.SIGNED and sides[1].text == "±":
        excluded = _region(sides[1]).numbers
        return Region(sympy.Interval(-sympy.oo, sympy.oo) - excluded, name=sides[0].text)
    amounts = [_amount(side) for side in sides]
    if not node.symbols and node.text != "≠" and len({sign in "<≤" for sign in node.text}) == 1:
        # Numbers put in order: 3 < 5 says the same as 5 > 3.
        if node.text[0] in "<≤":
            return Sequence(tuple(amounts), node.text)
        return Sequence(tuple(amounts[::-1]), node.text[::-1].translate(_REVERSED))
    links = [_inequality(*pair, sign) for sign, pair in zip(node.text, pairwise(amounts), strict=True)]
    if len(links) > 1 and len({sign in "<≤" for sign in node.text}) > 1:
        raise Unreadable(
            "The signs point different ways. Write two inequalities joined by “or”.", node.position
        )
    return links[0] if len(links) == 1 else _combined(links, "and") or Solutions(tuple(links))


def _inequality(left: Amount, right: Amount, sign: str) -> Answer:
    if right.value.is_Symbol and not left.value.is_Symbol:
        left, right, sign = right, left, sign.translate(_REVERSED)
    if left.node.bare.kind is Kind.SYMBOL and _is_real(right):
        below = sympy.Interval(-sympy.oo, right.value, True, sign != "≤")
        above = sympy.Interval(right.value, sympy.oo, sign != "≥", True)
        numbers = below if sign in "<≤" else above if sign in ">≥" else sympy.Union(below, above)
        return Region(numbers, right.unit, left.node.bare.text)
    if sign in "<≤":
        return Relation(right.value - left.value, sign.translate(_REVERSED))
    return Relation(left.value - right.value, sign)


def _equation(sides: list[Node]) -> Answer:
    first = sides[0]
    is_tuple = first.kind is Kind.BRACKETS and all(child.kind is Kind.SYMBOL for child in first.children)
    if (
        is_tuple
        and len(sides) == 2
        and sides[1].kind is Kind.BRACKETS
        and len(sides[1].children) == len(first.children)
    ):
        pairs = zip(first.children, sides[1].children, strict=True)
        return Sequence(tuple(replace(interpret(value), name=name.text) for name, value in pairs), "named")
    for subject, rest in ((first, sides[1:]), (sides[-1], sides[:-1])):
        if subject.kind is Kind.SYMBOL and not any(subject.text in side.symbols for side in rest):
            if len(rest) > 1 and rest[0].kind is Kind.SYMBOL:
                value = interpret(rest[-1])
                return Sequence(tuple(replace(value, name=side.text) for side in sides[:-1]), "named")
            return replace(_working(rest), name=subject.text)
    if len(sides) == 2 and (first.symbols or sides[1].symbols):
        left, right = (_amount(side).value for side in sides)
        if not equal(left, right):
            return Relation(left - right, "=")
    return _working(sides)


def _working(sides: list[Node]) -> Answer:
    """The end of a chain such as "6/4 = 3/2 = 1.5", every step of which must be true."""
    if len(sides) == 1:
        return interpret(sides[0])
    if sides[-1].kind is Kind.RATIO and all(side.kind is Kind.RATIO for side in sides):
        ratios = [[_amount(part).value for part in side.children] for side in sides]
        if len({tuple(part / ratio[-1] for part in ratio) for ratio in ratios}) == 1:
            return interpret(sides[-1])
        raise Hedged("The two sides of this = are not equal.", sides[-1].position)
    amounts = [_amount(side) for side in sides]
    result = amounts[0]
    for step in amounts[1:]:
        before: sympy.Expr | None = result.value
        if step.unit.powers == (("percent", 1),) and not result.unit.powers and not equal(before, step.value):
            before = result.value * 100
        elif result.unit.powers == (("percent", 1),) and not step.unit.powers:
            before = result.value / 100
        elif result.unit.powers and step.unit.powers:
            before = convert(result.value, result.unit.powers, step.unit.powers)
        if before is not None and equal(before, step.value):
            result = replace(step, unrounded=result.unrounded)
        elif before is not None and _rounds_to(before, step):
            result = replace(step, unrounded=result.unrounded or result)
        else:
            raise Hedged("The two sides of this = are not equal.", step.node.position)
    return result


def _rounds_to(value: sympy.Expr, rounded: Amount) -> bool:
    """Whether "value = rounded" is a fair rounding. "24.4 = 24" is two answers."""
    number, places = as_fraction(value), rounded.places
    if number is None or places is None or (places < 1 and value.is_Rational):
        return False
    return round_to(number, places) == as_fraction(rounded.value)
