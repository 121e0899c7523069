"""Checks on a program that ran, which need no key."""

import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction

from tree_sitter import Node

from progressive import limits
from progressive.program.execution import Execution, Finding, FindingKind
from progressive.program.givens import Given, Literal, givens_in, literals_in
from progressive.program.syntax import (
    DECLARATIONS,
    callee_of,
    field,
    line_of,
    normalise,
    parse,
    parts,
    text_of,
    walk,
)
from progressive.sandbox import DeadlinePassed, MemoryPassed, Sandbox, WorkerDied

# The program runs once more, and then SymPy has its turn.
_RECOMPUTE_SECONDS = 3 * limits.PROGRAM_SECONDS
_NOT_A_QUANTITY_AFTER = re.compile(
    r"(st|nd|rd|th)\b|:\d\d|\s*([ap]\.?m\b|o'clock)|[\s-]*(decimal|d\.?p\b|significant|sig\b|s\.?f\b|marks?\b)",
    re.IGNORECASE,
)
_NOT_A_QUANTITY_BEFORE = re.compile(
    r"([A-Za-z_^#]|[_^][{(]|\d:|\b(nearest|grade|year|question|day|week|class|room|number|no\.)\s+\$?)$",
    re.IGNORECASE,
)
_TIME = re.compile(r"[ -](h(ou)?rs?,? (and )?(?P<minutes>\d+) min|min|sec|(?P<months>month))")
_COMPUTING = frozenset({"binary_expression", "augmented_assignment_expression", "update_expression"})
_ONLY_CONVERTS = re.compile(
    r"console\.\w+|Number|BigInt|String|parse(Int|Float)|.*\.to(Fixed|String|LocaleString)"
)
_ABOUT_BITS = re.compile(r"\b(xor|exclusive.or|bits?|bitwise|binary|nim)\b|⊕|\\oplus", re.IGNORECASE)
_MENTIONS = ("identifier", "shorthand_property_identifier")


def check_program(question: str, program: str, execution: Execution, sandbox: Sandbox) -> tuple[Finding, ...]:
    """Doubts about a program that gave an answer. `Finding` says what each kind leads to."""
    if execution.answer is None:
        return ()
    try:
        recomputed = sandbox.call(recompute_in_worker, program, execution, seconds=_RECOMPUTE_SECONDS)
    except (DeadlinePassed, MemoryPassed, WorkerDied):
        # Running out of time is no disagreement.
        recomputed = ()
    return (*check_against_question(question, program), *recomputed)


def recompute_in_worker(program: str, execution: Execution) -> tuple[Finding, ...]:
    from progressive.program.recompute import recompute

    return recompute(program, execution)


def warm_up() -> None:
    """A worker calls this before its first check; the caller's own process never loads SymPy or V8."""
    from progressive.program import recompute

    recompute.warm_up()


def check_against_question(question: str, program: str) -> tuple[Finding, ...]:
    root = parse(normalise(program))
    givens, literals = givens_in(question), literals_in(root)
    miscopies = _miscopies(givens, literals)
    findings = [
        Finding(
            FindingKind.MISCOPIED_NUMBER,
            f"The program has {literal.text}, but the question says {given.text}. "
            f"Copy every digit: write {given.plain}.",
            literal.line,
        )
        for literal, given in miscopies
    ]
    findings += _carets(question, root)
    working = _working_code(root)
    if typed := _typed_result(working):
        return (*findings, typed)
    miscopied = {given.value for _, given in miscopies}
    return (
        *findings,
        *_unused([given for given in givens if given.value not in miscopied], literals, working),
    )


def _miscopies(givens: list[Given], literals: list[Literal]) -> list[tuple[Literal, Given]]:
    strays = [
        literal for literal in literals if not any(given.is_copied_as(literal.value) for given in givens)
    ]
    found: dict[Decimal, tuple[Literal, Given]] = {}
    for literal in strays:
        near = [
            (slips, index)
            for index, given in enumerate(givens)
            if (slips := given.slips_to(literal.value)) and not _is_explained(literal, given, literals)
        ]
        if near:
            found.setdefault(literal.value, (literal, givens[min(near)[1]]))
    return list(found.values())


def _is_explained(literal: Literal, given: Given, literals: list[Literal]) -> bool:
    """Whether a number that is near a given has a reason of its own to be there."""
    if _is_bound_for(literal, given) or given.is_listed_in({other.value for other in literals}):
        return True
    # Beside a true copy, only a very long look-alike is suspect.
    is_also_copied = any(given.is_copied_as(other.value) for other in literals)
    return is_also_copied and len(given.plain.replace(".", "").strip("0")) < 7


def _is_bound_for(literal: Literal, given: Given) -> bool:
    """`n <= 99999` for "below 100000"."""
    parent = literal.node.parent
    if parent is None or parent.type != "binary_expression" or field(parent, "operator").type[0] not in "<>":
        return False
    return abs(Fraction(literal.value) - Fraction(given.value)) == 1


def _carets(question: str, root: Node) -> list[Finding]:
    """`r ^ 2` runs without an error, and gives a wrong answer."""
    if _ABOUT_BITS.search(question):
        return []
    operators = (node.child_by_field_name("operator") for node in walk(root) if node.type in _COMPUTING)
    caret = next((operator for operator in operators if operator and operator.type == "^"), None)
    message = "In JavaScript ^ is not a power. Write ** for a power, as in r ** 2."
    return [Finding(FindingKind.CARET_AS_POWER, message, line_of(caret))] if caret else []


def _working_code(root: Node) -> list[Node]:
    """The top-level code that the answer may depend on: all but printing and variables that nothing reads."""
    code = [part for node in parts(root) for part in (parts(node) if node.type in DECLARATIONS else [node])]
    if any(_declares(node) == "answer" for node in code):
        code = [node for node in code if not text_of(node).startswith("console.")]
    mentions = {node: Counter(text_of(n) for n in walk(node) if n.type in _MENTIONS) for node in code}
    total = sum(mentions.values(), Counter[str]())
    result = "answer" if total["answer"] or not code else _declares(code[-1])
    kept = []
    for node in reversed(code):
        name = _declares(node)
        if name and name != result and total[name] == 1:
            total.subtract(mentions[node])
        else:
            kept.append(node)
    return kept[::-1]


def _declares(node: Node) -> str:
    is_simple = node.type == "variable_declarator" and field(node, "name").type == "identifier"
    return text_of(field(node, "name")) if is_simple else ""


def _typed_result(working: list[Node]) -> Finding | None:
    nodes = [node for part in working for node in walk(part)]
    own_functions = {text_of(field(node, "name")) for node in nodes if node.type == "function_declaration"}
    for node in nodes:
        callee = callee_of(node)
        is_work = callee and callee not in own_functions and not _ONLY_CONVERTS.fullmatch(callee)
        if (
            is_work
            or node.type in _COMPUTING
            or (node.type == "property_identifier" and node.text in (b"length", b"size"))
        ):
            return None
    typed = [node for node in nodes if node.type in ("number", "string", "template_string", "true", "false")]
    if not typed:
        return None
    message = "The answer was typed in and not worked out, so nothing has checked its arithmetic."
    return Finding(FindingKind.TYPED_RESULT, message, line_of(typed[-1]))


def _unused(givens: list[Given], literals: list[Literal], working: list[Node]) -> list[Finding]:
    used = [literal for part in working for literal in literals_in(part)]
    findings: dict[Decimal, Finding] = {}
    for given in givens:
        if not _is_quantity(given) or given.is_listed_in({literal.value for literal in used}):
            continue
        if any(_stands_for(literal.value, given) or _is_bound_for(literal, given) for literal in used):
            continue
        line = next((literal.line for literal in literals if literal.value == given.value), None)
        message = f"The question gives {given.text}, but the answer does not depend on it."
        findings.setdefault(given.value, Finding(FindingKind.UNUSED_GIVEN, message, line))
    return list(findings.values())


def _is_quantity(given: Given) -> bool:
    is_year = re.fullmatch(r"(19|20)\d\d", given.text) and re.search(
        r"\b(in|since|by|of) $", given.before, re.I
    )
    is_label = _NOT_A_QUANTITY_AFTER.match(given.after) or _NOT_A_QUANTITY_BEFORE.search(given.before)
    return given.value not in (0, 1) and not is_year and not is_label


def _stands_for(number: Decimal, given: Given) -> bool:
    """Also 0.75 for either part of 3/4, a division by 4 for 25%, and 1.5 for 18 months."""
    if given.is_copied_as(number):
        return True
    ours, theirs = Fraction(given.value), Fraction(number)
    if re.match(r"\s*\\?%", given.after):
        return theirs * ours == 100
    if time := _TIME.match(given.after):
        if time["minutes"]:
            return ours * 60 + int(time["minutes"]) in (theirs, theirs * 60)
        hours = re.search(r"(\d+) h(ou)?rs?,? (and )?$", given.before)
        whole = ours + 60 * int(hours[1]) if hours else ours
        return whole in (theirs, theirs * (12 if time["months"] else 60))
    is_in_fraction = re.match(r"/\d| \d+/\d", given.after) or re.search(r"\d/$", given.before)
    return bool(is_in_fraction) and Fraction(number).denominator > 1
