"""Lays a program out in cells. Each assignment gets a cell of its own, so a variable may be set again."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction

from tree_sitter import Node

from progressive.program.execution import Step, Value
from progressive.program.steps import calculations_in
from progressive.program.syntax import (
    DECLARATIONS,
    bare,
    callee_of,
    field,
    normalise,
    numeral_of,
    parse,
    parts,
    text_of,
)
from progressive.solutions.drafting.phrases import rounding_phrase
from progressive.solutions.filling import fill
from progressive.solutions.numerals import Numeral, decimal_text, number_of, numerals_in, places_of
from progressive.solutions.script import Basis, Script
from progressive.solutions.variants.copies import Form, forms_of, literals_in
from progressive.workbooks import terms
from progressive.workbooks.reading import Reader, not_plain
from progressive.workbooks.terms import Kind, NotPlain, Span, Term

# The givens stand in column B from this row down. The steps follow them, after a gap and a heading.
FIRST_ROW = 5
_GAP = 2
_DIGITS = 15
_FORMULA_CHARS = 8_000
# Any of these in a step may be a half, a square or a change of unit, though the question has it too.
_COMMON = frozenset({2, 3, 4, 7, 10, 12, 24, 60, 100, 180, 360, 1000})


class Loss(Enum):
    """Why a cell does not hold the exact value."""

    DIGITS = auto()
    INHERITED = auto()
    SIZE = auto()


@dataclass(frozen=True)
class Cell:
    """A given has no `formula`. `value` is what doubles give, or NaN. A `loss` comes with `exact`."""

    row: int
    words: str
    value: float | bool
    formula: str = ""
    loss: Loss | None = None
    exact: str = ""


@dataclass(frozen=True)
class Column:
    """The last of the `steps` is the answer."""

    givens: tuple[Cell, ...]
    steps: tuple[Cell, ...]


def column_of(basis: Basis, script: Script) -> Column:
    """Raises `NotPlain`."""
    if basis.execution is None:
        raise NotPlain("It was written by hand, so it has no calculations to put in cells.")
    try:
        return _Layout(basis, script).column()
    except RecursionError:
        raise NotPlain("One of its steps is too long for a formula.") from None


class _Layout:
    """Formulas hold `{g0}` for a given's address and `{s0}` for a step's, until all the givens are known."""

    def __init__(self, basis: Basis, script: Script) -> None:
        assert basis.execution is not None
        self._basis, self._result = basis, basis.execution.answer
        self._root = parse(normalise(basis.program))
        self._reader = Reader(self._literal)
        self._trace = _worded(basis, script, basis.execution.steps)
        self._numerals = numerals_in(basis.question, decimal_comma=basis.marking.decimal_comma)
        literals = literals_in(self._root)
        self._named = {literal.value for literal in literals if literal.is_named}
        self._inline = {each.start: each.value for each in literals if not each.is_technical}
        self._lifted: dict[tuple[str, Fraction], Term] = {}
        self._givens: list[Cell] = []
        self._steps: list[Cell] = []
        self._values: list[tuple[Term | Span, Value | None]] = []
        self._step = Step(0, "", "")

    def column(self) -> Column:
        for statement in parts(self._root):
            self._statement(statement)
        self._answer()
        first_step = FIRST_ROW + len(self._givens) + _GAP
        addresses = {f"g{n}": f"B{FIRST_ROW + n}" for n in range(len(self._givens))}
        addresses |= {f"s{n}": f"B{first_step + n}" for n in range(len(self._steps))}
        return Column(
            tuple(replace(cell, row=row) for row, cell in enumerate(self._givens, FIRST_ROW)),
            tuple(
                replace(cell, row=row, formula=cell.formula.format_map(addresses))
                for row, cell in enumerate(self._steps, first_step)
            ),
        )

    def _statement(self, statement: Node) -> None:
        if statement.type in DECLARATIONS:
            for declarator in parts(statement):
                if value := declarator.child_by_field_name("value"):
                    self._assign(self._begin(field(declarator, "name")), value)
        elif statement.type == "expression_statement":
            self._expression(bare(parts(statement)[0]))
        elif statement.type != "empty_statement":
            raise not_plain(statement)

    def _expression(self, node: Node) -> None:
        if node.type == "assignment_expression":
            self._assign(self._begin(field(node, "left")), field(node, "right"))
        elif node.type in {"augmented_assignment_expression", "update_expression"}:
            is_update = node.type == "update_expression"
            target = field(node, "argument" if is_update else "left")
            name, sign = self._begin(target), field(node, "operator").type[:-1]
            change = terms.number("1") if is_update else self._reader.term(field(node, "right"))
            self._keep(name, self._computed(terms.binary(sign, self._reader.term(target), change)))
        elif callee_of(node).startswith("console."):
            # Without an `answer`, a program's result is what it logs.
            for argument in () if "answer" in self._reader.variables else parts(field(node, "arguments")):
                for calculation in calculations_in(argument):
                    self._assign(self._begin(None), calculation)
        elif node.type not in {"string", "identifier"}:
            self._assign(self._begin(None), node)

    def _begin(self, target: Node | None) -> str:
        """Move on to the step of the trace that sets the target, and give its name."""
        if target and target.type != "identifier":
            raise not_plain(target)
        name = text_of(target) if target else ""
        self._step = next((step for step in self._trace if step.name == name), Step(0, "", name))
        return name

    def _assign(self, name: str, expression: Node) -> None:
        node, words = bare(expression), self._step.words
        if node.type == "array" and parts(node):
            numbered = [(f"{words} ({place})", item) for place, item in enumerate(parts(node), 1)]
            if all(_written_number(item) for _, item in numbered):
                items = [self._given(label, _written_number(item)) for label, item in numbered]
            else:
                items = [self._cell(label, self._reader.term(item), None) for label, item in numbered]
            self._keep(name, Span(f"{items[0].text}:{items[-1].text}", tuple(items)))
        elif numeral := _written_number(node):
            kind = Kind.BIGINT if text_of(node).endswith("n") else Kind.NUMBER
            self._keep(name, replace(self._given(words, numeral), kind=kind))
        elif node.type == "identifier":
            self._keep(name, self._reader.read(node))
        else:
            self._keep(name, self._computed(self._reader.term(node)))

    def _computed(self, term: Term) -> Term:
        return self._cell(self._step.words, term, self._step.value)

    def _keep(self, name: str, cell: Term | Span) -> None:
        self._reader.variables[name] = cell
        self._values.append((cell, self._step.value))

    def _answer(self) -> None:
        result, settings = self._result, self._basis.marking
        giving = [cell for cell, value in self._values if _is_same(value, result)]
        answer = self._reader.variables.get("answer") or next(reversed(giving), None)
        if not isinstance(answer, Term) or (result and result.text.startswith("[")):
            raise NotPlain("Its answer is not one number.")
        if (figures := settings.significant_figures) is not None:
            answer = terms.to_figures(answer, terms.number(str(figures)))
        elif (places := settings.decimal_places) is not None:
            answer = terms.to_places(answer, terms.number(str(places)))
        shown = self._basis.answer
        if shown and result and settings.rounds:
            # Rounding as asked is exact, though the page shows it with ≈.
            shown = replace(shown, exact=True)
        self._cell(", ".join(filter(None, ["Answer", rounding_phrase(settings)])), answer, shown)

    def _given(self, words: str, numeral: str) -> Term:
        value = float(numeral) if math.isfinite(float(numeral)) else math.nan
        self._givens.append(_with_loss(Cell(0, words, value), Value(f"{Decimal(numeral):f}")))
        return Term(f"{{g{len(self._givens) - 1}}}", value)

    def _cell(self, words: str, term: Term, exact: Value | None) -> Term:
        if len(term.text) > _FORMULA_CHARS:
            raise NotPlain("One of its steps is too long for a formula.")
        value = bool(term.value) if term.kind is Kind.TRUTH and not math.isnan(term.value) else term.value
        self._steps.append(_with_loss(Cell(0, words, value, f"={term.text}"), exact))
        return replace(term, text=f"{{s{len(self._steps) - 1}}}", level=terms.Level.ATOM)

    def _literal(self, node: Node) -> Term:
        """A number of the question that a step has typed in becomes a given too.

        Steps share it only where it can be nothing else. Otherwise each has its own, so that no change to a
        given also changes a constant.
        """
        value = self._inline.get(node.start_byte)
        found = [
            (numeral, form)
            for numeral in self._numerals
            for form in forms_of(numeral)
            if form.of(numeral.value) == value and value not in {0, 1}
            if not (numeral.is_label or numeral.is_rounding)
        ]
        if not found:
            return terms.number(numeral_of(node))
        numeral, form = min(found, key=lambda pair: pair[1] != Form())
        is_clear = len(found) == 1 and value not in _COMMON and not {value, numeral.value} & self._named
        words = _in_context(numeral) if is_clear else f"The {numeral.text} in “{self._step.words}”"
        if (words, numeral.value) not in self._lifted or not is_clear:
            self._lifted[words, numeral.value] = self._given(words, decimal_text(numeral.value))
        return _in_form(self._lifted[words, numeral.value], form)


def _worded(basis: Basis, script: Script, trace: tuple[Step, ...]) -> Iterator[Step]:
    """The trace, in the teacher's words."""
    words = {
        typed.source: shown.words.strip()
        for typed, shown in zip(script.steps, fill(script, basis).steps, strict=True)
    }
    return (replace(step, words=words.get(source) or step.words) for source, step in enumerate(trace, 1))


def _written_number(expression: Node) -> str:
    """Its numeral, if it is just a number with or without a minus sign."""
    node = bare(expression)
    if node.type == "unary_expression" and field(node, "operator").type == "-":
        inner = bare(field(node, "argument"))
        return f"-{numeral_of(inner)}" if inner.type == "number" else ""
    return numeral_of(node) if node.type == "number" else ""


def _in_context(numeral: Numeral) -> str:
    before = re.search(r"(?:(?<!\S)[^\s.?!]+ ){0,2}\S*$", numeral.before)
    after = re.match(r"\S*(?:(?<![.?!]) \S+){0,2}", numeral.after)
    return f"…{before[0] if before else ''}{numeral.text}{after[0].rstrip('.,?') if after else ''}…"


def _in_form(given: Term, form: Form) -> Term:
    """As 1.2 stands for a rise of 20%."""
    size = abs(form.scale)
    if size != 1:
        given = terms.binary("/" if size < 1 else "*", given, terms.number(str(max(size, 1 / size))))
    if not form.shift:
        return given
    return terms.binary("+" if form.scale > 0 else "-", terms.number(str(form.shift)), given)


def _is_same(value: Value | None, result: Value | None) -> bool:
    if value is None or result is None:
        return False
    return value.text == result.text or (
        number_of(value) is not None and number_of(value) == number_of(result)
    )


def _with_loss(cell: Cell, exact: Value | None) -> Cell:
    if exact is None or exact.text in {"true", "false"} or not (exact.exact or math.isnan(cell.value)):
        return cell
    number, loss = number_of(exact), None
    if math.isnan(cell.value):
        loss = Loss.SIZE
    elif (
        number is None or places_of(number) is None or len(re.sub(r"\D", "", exact.text).strip("0")) > _DIGITS
    ):
        loss = Loss.DIGITS
    elif abs(Fraction(f"{cell.value:.15g}") - number) > min(Fraction(1, 2), (abs(number) or 1) / 10**10):
        loss = Loss.INHERITED
    return replace(cell, loss=loss, exact=exact.text) if loss else cell
