"""Whether an answer is written in a required form. These look at the tree, since the value is the same."""

from collections.abc import Iterator
from math import gcd

import sympy

from progressive.marking.answers import Amount, standard_parts
from progressive.marking.expressions import expression
from progressive.marking.settings import Form
from progressive.marking.syntax import Kind, Node

_NUMERALS = (Kind.NUMBER, Kind.MIXED, Kind.SCALED, Kind.COMPOUND)


def form_problem(given: Amount, key: Amount, form: Form | None) -> str:
    """What to tell someone whose value is right and whose form is not; else nothing."""
    if form == Form.LOWEST_TERMS:
        is_decimal = given.node.unsigned.kind is Kind.NUMBER and (
            given.node.unsigned.places != 0 or given.unit.text == "%"
        )
        if is_decimal and key.node.unsigned.kind in (Kind.QUOTIENT, Kind.MIXED):
            return "Right value, but write it as a fraction in lowest terms."
        if not is_in_lowest_terms(given.node):
            return "Right value, not in lowest terms."
    if form == Form.FACTORISED and not is_factorised(given, key):
        return "Right value, not fully factorised."
    if form == Form.EXPANDED and not is_expanded(given.node):
        return "Right value, but expand the brackets and collect like terms."
    if form == Form.STANDARD_FORM and given.value != 0:
        parts = standard_parts(given.node)
        if not parts or not 1 <= parts[0].value < 10:
            return "Right value, not in standard form (a × 10ⁿ, with a at least 1 and below 10)."
    return ""


def is_finished(node: Node) -> bool:
    """Whether this is a number as one writes a result, with no arithmetic left to do."""
    node = node.unsigned
    if node.kind is Kind.QUOTIENT and node.text == "/":
        top, bottom = (child.unsigned for child in node.children)
        return top.is_whole and bottom.is_whole and bool(top.value % bottom.value)
    return node.kind in _NUMERALS or standard_parts(node) is not None


def is_in_lowest_terms(node: Node) -> bool:
    if expression(node, 1).is_Rational and not is_finished(node):
        return False
    for part in node.walk():
        if part.kind is Kind.MIXED:
            top, bottom = (int(child.value) for child in part.children[1:])
            if top >= bottom or gcd(top, bottom) != 1:
                return False
        elif (part.kind is Kind.QUOTIENT and not _is_reduced(*part.children)) or (
            part.kind is Kind.ROOT and _hides_a_square(part)
        ):
            return False
    return True


def _hides_a_square(root: Node) -> bool:
    radicand = root.children[0].bare
    return radicand.is_whole and radicand.value > 1 and expression(root).as_coeff_Mul()[0] != 1


def _is_reduced(numerator: Node, denominator: Node) -> bool:
    top, bottom = expression(numerator, 1), expression(denominator, 1)
    if any(not side.as_content_primitive()[0].is_Integer for side in (top, bottom)) or bottom in (1, -1):
        return False
    if top.is_Integer and bottom.is_Integer:
        return gcd(int(top), int(bottom)) == 1
    return sympy.gcd(top, bottom) in (1, -1)


def factors(node: Node) -> Iterator[Node]:
    node = node.unsigned
    if node.kind in (Kind.PRODUCT, Kind.QUOTIENT):
        for child in node.children:
            yield from factors(child)
    elif node.kind is Kind.POWER and node.children[1].unsigned.is_whole:
        yield from factors(node.children[0])
    else:
        yield node


def is_factorised(given: Amount, key: Amount) -> bool:
    """Over the integers, or further if the key goes further. A whole number must be a product of primes."""
    parts = list(factors(given.node))
    if given.value.is_Integer:
        return abs(given.value) < 2 or all(part.is_whole and sympy.isprime(int(part.value)) for part in parts)
    key_sums = {expression(part, 1) for part in factors(key.node) if part.kind is Kind.SUM and part.symbols}
    sums = [part for part in parts if part.kind is Kind.SUM and part.symbols]
    if any(value.has(sympy.I) or _has_surd(value) for value in key_sums) and len(sums) < len(key_sums):
        return False
    values = [expression(part, 1) for part in sums]
    # 4(x/2 + 1) and x^2(1 + 1/x) have taken out more than the terms share.
    if _is_whole_polynomial(sympy.expand(key.value)) and not all(
        value in key_sums or _is_whole_polynomial(value) for value in values
    ):
        return False
    return all(map(is_expanded, sums)) and all(map(_is_irreducible, values))


def _is_whole_polynomial(value: sympy.Expr) -> bool:
    return bool(value.is_polynomial() and value.as_content_primitive()[0].is_Integer)


def _has_surd(value: sympy.Expr) -> bool:
    return any(power.is_number for power in value.atoms(sympy.Pow))


def _is_irreducible(value: sympy.Expr) -> bool:
    try:
        content, parts = sympy.factor_list(value)
    except sympy.PolynomialError:
        return True
    return bool(abs(content.as_numer_denom()[0]) == 1 and len(parts) == 1 and parts[0][1] == 1)


def is_expanded(node: Node) -> bool:
    """No bracket left to multiply out, each term tidy, and like terms collected."""
    node = node.unsigned
    if node.kind is Kind.QUOTIENT and not node.children[1].symbols:
        return is_expanded(node.children[0])
    terms = node.children if node.kind is Kind.SUM else (node,)
    collected = sympy.Add.make_args(sympy.expand(expression(node, 1)))
    return len(terms) == len(collected) and all(_is_tidy(term) for term in terms)


def _is_tidy(term: Node) -> bool:
    term = term.unsigned
    if term.kind is Kind.QUOTIENT:
        return _is_tidy(term.children[0])
    parts = [part for part in factors(term) if part.kind is not Kind.NUMBER]
    direct = [child.unsigned for child in term.children] if term.kind is Kind.PRODUCT else [term]
    powers_of_products = any(
        child.kind is Kind.POWER
        and child.children[1].unsigned.is_whole
        and child.children[0].unsigned.kind in (Kind.PRODUCT, Kind.POWER, Kind.NUMBER)
        for child in direct
    )
    numbers = sum(child.kind is Kind.NUMBER for child in direct)
    has_sum = any(part.kind is Kind.SUM for part in parts)
    return not has_sum and not powers_of_products and numbers < 2 and len(set(parts)) == len(parts)
