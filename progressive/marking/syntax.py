"""The tree of an answer as it was typed. Nothing in it is simplified or evaluated."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction


class Kind(Enum):
    NUMBER = auto()  # `value`, `places`; text: its LaTeX
    MIXED = auto()  # whole, numerator, denominator
    SCALED = auto()  # child; `value`: the factor; text: the word, such as "million"
    SYMBOL = auto()  # text: the name
    CONSTANT = auto()  # text: π, e, i or ∞
    SIGNED = auto()  # child; text: + - ± ∓
    SUM = auto()  # terms, each but the first SIGNED
    PRODUCT = auto()  # factors; text: × or nothing
    QUOTIENT = auto()  # numerator, denominator; text: / or ÷
    POWER = auto()  # base, exponent
    ROOT = auto()  # radicand, index
    CALL = auto()  # arguments; text: the function
    BRACKETS = auto()  # items; text: both brackets
    MATRIX = auto()  # rows, each a LIST
    MEASURE = auto()  # child; `unit`
    COMPOUND = auto()  # measures, as in 2 h 30 min
    RATIO = auto()  # parts
    REMAINDER = auto()  # quotient, remainder
    RELATION = auto()  # sides; text: one character for each relation between them
    SETS = auto()  # two sets; text: ∪ ∩ ∖
    NAMED_SET = auto()  # text: ℝ or ∅
    LIST = auto()  # items; text: "," "and" "or"
    TIME = auto()  # `value`: seconds after midnight; text: "24h", or "12h" where am or pm is unknown
    WORDS = auto()  # text


@dataclass(frozen=True)
class Unit:
    """What follows a number. `powers` pairs Pint's names with exponents; `label` holds the other words."""

    powers: tuple[tuple[str, int], ...] = ()
    label: frozenset[str] = frozenset()
    text: str = field(default="", compare=False)
    sign: str = field(default="", compare=False)  # a currency sign typed before the number
    could_be_letters: bool = field(default=False, compare=False)  # the m of 5m


NO_UNIT = Unit()


@dataclass(frozen=True)
class Node:
    kind: Kind
    children: tuple["Node", ...] = ()
    text: str = ""
    position: int = field(default=0, compare=False)
    value: Fraction = Fraction(0)
    places: int | None = None  # digits after the point; None for a recurring decimal
    unit: Unit | None = None

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(node.children)

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset(node.text for node in self.walk() if node.kind is Kind.SYMBOL)

    @property
    def is_group(self) -> bool:
        return self.kind is Kind.BRACKETS and len(self.children) == 1 and self.text in ("()", "[]", "{}")

    @property
    def bare(self) -> "Node":
        """This node without brackets that only group."""
        node = self
        while node.is_group:
            node = node.children[0]
        return node

    @property
    def unsigned(self) -> "Node":
        node = self.bare
        while node.kind is Kind.SIGNED:
            node = node.children[0].bare
        return node

    @property
    def is_whole(self) -> bool:
        return self.kind is Kind.NUMBER and self.places == 0


@dataclass(frozen=True)
class Hints:
    """What is known of an answer before it is read. They settle what typing leaves open."""

    decimal_comma: bool = False
    variables: frozenset[str] = frozenset()  # letters that are not units
    has_unit: bool = False  # 30s is thirty seconds
    is_list: bool = False  # 100,200 is two numbers
    is_code: bool = False  # no units or sentences, and a word is one variable


UNTYPED = Node(Kind.WORDS)  # stands where a value was derived, and so has no form


def whole(number: int, position: int = 0) -> Node:
    return Node(Kind.NUMBER, (), str(number), position, Fraction(number), 0)
