"""The numbers in a question and in a program, and whether one is a copy of the other."""

import re
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from fractions import Fraction

from tree_sitter import Node

from progressive.program.syntax import line_of, numeral_of, text_of, walk

_NUMERAL = re.compile(
    r"(?<![\d.])(?:\d{1,3}(?P<gap>,|\{,\}|\\,|[ '’\u00a0\u2009\u202f])\d{3}"
    r"(?:(?P=gap)\d{3})*(?!\d)|\d+|(?=\.\d))"
    r"(?:\.\d+)?(?:[eE][+-]?\d{1,3}(?!\d))?"
)
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALE = re.compile(
    rf"\s?(?P<word>{'|'.join(_SCALES)})\b|\s*(?:[x×*]|\\times|\\cdot)\s*10\s*\^\s*[{{(]?(?P<power>-?\d{{1,3}})",
    re.IGNORECASE,
)
_FRACTION_FOLLOWS = re.compile(
    r" ?[¼-¾⅐-⅞]| \d+/\d| ?\\[dt]?frac| and (a|one|two|three)[ -](half|quarter|third)"
)
# Per cent, cents, and the metric prefixes.
_UNIT_SHIFTS = (0, 2, 3, 6, 9, 12)
_LONG = 5
_MOST_DIGITS = 400


@dataclass(frozen=True)
class Given:
    """A number in a question. `value` includes a following "million" or power of ten."""

    text: str
    written: Decimal
    value: Decimal
    before: str
    after: str

    @property
    def plain(self) -> str:
        return f"{self.value:f}"

    def is_copied_as(self, number: Decimal) -> bool:
        """Exactly, in other units, or as the multiplier for a percentage."""
        ours, theirs = Fraction(self.value), Fraction(number)
        if number == self.written or self._is_run_together(number) or self._is_piece_of(number):
            return True
        if any(ours * 10**s == theirs or theirs * 10**s == ours for s in _UNIT_SHIFTS):
            return True
        is_percentage = re.match(r"\s*(\\?%|per ?cent)", self.after)
        return bool(is_percentage) and ours in (abs(theirs - 1) * 100, abs(theirs - 100))

    def _is_run_together(self, number: Decimal) -> bool:
        """The two numbers in "3 100-dollar bills" are read as one."""
        groups = self.text.split(" ")
        return len(groups) == 2 and str(number) in groups

    def _is_piece_of(self, number: Decimal) -> bool:
        """Whether this is only a piece of the number, as in 12345,67 and 1,23,456 and 12345 1/2."""
        start, end = re.search(r"(\d+[.,])+$", self.before), re.match(r"([.,]\d+)+", self.after)
        if start or end:
            whole = (start[0] if start else "") + self.text + (end[0] if end else "")
            return re.sub(r"\D", "", whole).strip("0") == _digits(number).strip("0")
        return bool(_FRACTION_FOLLOWS.match(self.after)) and self.value < number < self.value + 1

    def is_listed_in(self, numbers: set[Decimal]) -> bool:
        """Whether "120,150,180" was three numbers."""
        groups = re.split("[, ]", self.text)
        return len(groups) > 1 and all(group.isdecimal() and Decimal(group) in numbers for group in groups)

    def slips_to(self, number: Decimal) -> int | None:
        """How many slips would turn this long number into `number`, or None if it is no near miss."""
        ours, theirs = _digits(self.value), _digits(number)
        if len(ours) < _LONG or len(theirs) < _LONG - 1:
            return None
        if ours.rstrip("0") == theirs.rstrip("0"):
            return 1
        if len(ours.rstrip("0")) < 4:
            # Round numbers are all near one another.
            return None
        slips = _slips(ours, theirs)
        remaining = iter(ours)
        only_dropped = all(digit in remaining for digit in theirs) and 2 * len(theirs) > len(ours) >= 6
        return slips if only_dropped or slips <= 1 + (len(ours) - 4) // 4 else None


@dataclass(frozen=True)
class Literal:
    value: Decimal
    text: str
    node: Node

    @property
    def line(self) -> int:
        return line_of(self.node)


def givens_in(question: str) -> list[Given]:
    givens = []
    end = 0
    for match in _NUMERAL.finditer(question):
        if len(match[0]) > _MOST_DIGITS or match.start() < end:
            continue
        numeral = match[0].replace(match["gap"], "") if match["gap"] else match[0]
        scale = _SCALE.match(question, match.end())
        shift = 0 if scale is None else int(scale["power"] or _SCALES[scale["word"].lower()])
        sign, digits, exponent = Decimal(numeral).as_tuple()
        value = Decimal((sign, digits, int(exponent) + shift))
        end = scale.end() if scale else match.end()
        before, after = question[max(0, match.start() - 30) : match.start()], question[end : end + 30]
        givens.append(Given(question[match.start() : end], Decimal(numeral), value, before, after))
    return givens


def literals_in(root: Node) -> list[Literal]:
    """Number literals, and numbers in strings such as `solve("2*x = 14")`."""
    literals = []
    for node in walk(root):
        if node.type == "number":
            numeral = numeral_of(node)
            if len(numeral) <= _MOST_DIGITS and not re.search(r"e[+-]?\d{4}", numeral):
                literals.append(Literal(Decimal(numeral), text_of(node), node))
        elif node.type == "string_fragment":
            literals += [Literal(given.written, given.text, node) for given in givens_in(text_of(node))]
    return literals


def _digits(number: Decimal) -> str:
    text = f"{number:f}"
    return (text.rstrip("0") if "." in text else text).replace(".", "").lstrip("0")


def _slips(ours: str, theirs: str) -> int:
    """Digits changed, added or dropped, where swapping two neighbours is one slip."""
    if len(ours) == len(theirs):
        changed = [i for i, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
        is_swap = len(changed) == 2 and changed[1] == changed[0] + 1 and sorted(ours) == sorted(theirs)
        if is_swap or len(changed) == 1:
            return 1
    # A common start and end are set aside, or runs of one digit could be lined up wrongly.
    while ours and theirs and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    while ours and theirs and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for kind, i1, i2, j1, j2 in edits if kind != "equal")
