"""What may vary in one question, and what must stay true while it does."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from progressive.program.execution import Execution
from progressive.program.syntax import normalise, parse
from progressive.solutions.numerals import Numeral, number_of
from progressive.solutions.variants.copies import Literal, literals_in
from progressive.solutions.variants.formula import Formula, NotPlain
from progressive.solutions.variants.givens import Given, read_givens
from progressive.solutions.variants.keys import check_key
from progressive.solutions.variants.likeness import has_same_shape, is_alike, side
from progressive.solutions.variants.ranges import Choices, choices_for
from progressive.solutions.variants.records import CannotVary, Fixed, Source, VariantSettings
from progressive.solutions.variants.wording import read_wording

# Each given's new value, by its original one.
Draw = dict[Fraction, Fraction]

_COMPARES = re.compile(
    r"\b(?:cheaper|better|best|most|least|whichever|which|who|median|range|quartile|order|m(?:ax|in)im\w+|\w{3,}est)\b",
    re.I,
)


@dataclass(frozen=True)
class Number:
    """One of the question's numbers. One that can vary has `choices`, which hold unless a range is set."""

    given: Given
    choices: Choices | None


def givens_of(source: Source) -> list[Number]:
    """Every number in the question. Raises `CannotVary` where the question as a whole cannot."""
    plan = Plan(source, VariantSettings())
    return [Number(given, plan.choices.get(given.numeral.value)) for given in plan.givens]


class Plan:
    def __init__(self, source: Source, settings: VariantSettings) -> None:
        basis = source.basis
        if basis.execution is None:
            raise CannotVary(
                "This solution was written by hand, so there is no program to run on new numbers."
            )
        if basis.table is not None:
            raise CannotVary("The answer is a formula, which stays the same whatever the numbers are.")
        if source.has_figures:
            raise CannotVary("The question has an image, and the numbers or shapes in it would not change.")
        if re.search(r"\bMath\.random\b|\bDate\b", basis.program):
            raise CannotVary("The program's result depends on chance or on the date.")
        self.basis, self._execution = basis, basis.execution
        self.program = normalise(basis.program)
        self.wording = read_wording(source.script, basis)
        givens, self._unused = read_givens(source)
        self.givens = [
            replace(given, fixed=Fixed.WORDING)
            if not given.fixed and given.numeral.value in self.wording.held
            else given
            for given in givens
        ]
        check_key(basis)
        wanted = {(setting.start, setting.text): setting for setting in settings.ranges}
        self.choices: dict[Fraction, Choices] = {}
        for given in reversed(self.givens):
            numeral, setting = given.numeral, wanted.get((given.numeral.start, given.numeral.text))
            self.choices.pop(numeral.value, None)
            if not given.fixed and not (setting and setting.fixed):
                self.choices[numeral.value] = choices_for(numeral, basis.question, setting)
        self._copies = {g.numeral.value: (g.copy, g.form) for g in self.givens if g.copy}
        self._percentages = [g.numeral.value for g in self.givens if g.numeral.is_percentage]
        self._compares = bool(_COMPARES.search(basis.question))
        self._pairs = self._ordered_pairs()
        self._formula, self._results = self._read_formula()

    @property
    def is_plain(self) -> bool:
        """Whether `may_suit` tells nearly as much as running the program."""
        return self._formula is not None

    def literals(self, draw: Draw) -> dict[Literal, Fraction]:
        return {self._copies[old][0]: self._copies[old][1].of(new) for old, new in draw.items()}

    def may_suit(self, draw: Draw) -> bool:
        """What can be told without V8."""
        if any(side(a, b) != side(draw.get(a, a), draw.get(b, b)) for a, b in self._pairs):
            return False
        if sum(self._percentages) <= 100 < sum(draw.get(share, share) for share in self._percentages):
            return False
        literals = self.literals(draw)
        if any(value <= 0 for value in literals.values()):
            return False
        if self._formula is None:
            return True
        results = self._formula.results(literals)
        if results is None:
            return False
        for operation, old, new in zip(self._formula.operations, self._results, results, strict=True):
            if isinstance(operation, Literal):
                continue
            if not self._keeps(old, new) or not (is_alike(old, new) or self._is_free(operation[0], old, new)):
                return False
            if operation[0] in ("Math.min", "Math.max") and any(
                (self._results[place] == old) != (results[place] == new) for place in operation[1]
            ):
                return False
        return True

    def suits(self, execution: Execution) -> bool:
        """Whether a run took the same steps as the original, to values of the same kind."""
        old, new = self._execution, execution
        if [(step.line, step.name) for step in old.steps] != [(step.line, step.name) for step in new.steps]:
            return False
        pairs = [(a.value, b.value) for a, b in zip(old.steps, new.steps, strict=True)] + [
            (old.answer, new.answer)
        ]
        if not all(has_same_shape(a, b) for a, b in pairs):
            return False
        numbers = [
            (x, y) for a, b in pairs if (x := number_of(a)) is not None and (y := number_of(b)) is not None
        ]
        if self._compares and any(side(a[0], b[0]) != side(a[1], b[1]) for a, b in combinations(numbers, 2)):
            return False
        return all(self._keeps(*pair) for pair in numbers)

    def _keeps(self, old: Fraction, new: Fraction) -> bool:
        """A result that is typed in the wording stays, and none passes a number that is never read."""
        if abs(old) in self.wording.held and abs(old) > 2 and old != new:
            return False
        return all(side(old, unused) == side(new, unused) for unused in self._unused)

    def _is_free(self, operation: str, old: Fraction, new: Fraction) -> bool:
        """A rate within a step, such as 25 / 100, need not keep its number of places."""
        return (
            operation == "/"
            and old.denominator > 1
            and side(old, Fraction(1)) == side(new, Fraction(1))
            and old * new > 0
        )

    def _ordered_pairs(self) -> list[tuple[Fraction, Fraction]]:
        """Givens of one kind keep their order, as the question may call one the larger."""
        numerals = [given.numeral for given in self.givens if not given.numeral.is_label]
        return [
            (a.value, b.value)
            for a, b in combinations(numerals, 2)
            if a.unit == b.unit or (self._compares and _is_listed(a, b)) or {a.value, b.value} & self._unused
        ]

    def _read_formula(self) -> tuple[Formula | None, list[Fraction]]:
        root = parse(self.program)
        try:
            formula = Formula(root, literals_in(root))
        except (NotPlain, RecursionError):
            return None, []
        results = formula.results({})
        return (formula, results) if results is not None else (None, [])


def _is_listed(*numerals: Numeral) -> bool:
    """Whether each stands in a list of numbers, of which only the last may have a unit."""
    joint = r"(?:[,;]| and|, and) ?[-−$£€]*"
    return all(re.match(rf"{joint}\d", n.after) or re.search(rf"\d{joint}$", n.before) for n in numerals)
