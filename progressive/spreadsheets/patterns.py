"""Sequences and probabilities in a table, whose cells cannot be varied one by one."""

import math
import random
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from progressive.spreadsheets.addresses import Place
from progressive.spreadsheets.landmarks import single_cells
from progressive.spreadsheets.syntax import Node
from progressive.spreadsheets.table import Table
from progressive.spreadsheets.values import Kind, snapped

# Fewer terms than this make a sequence too easily by chance.
_LEAST_TERMS = 4

Maker = Callable[[random.Random], list[float]]


@dataclass(frozen=True)
class Pattern:
    places: list[Place]
    values: Maker


def patterns_in(table: Table, tree: Node, singles: Set[Place], in_ranges: Set[Place]) -> list[Pattern]:
    """Those of which the formula reads single cells. A range must vary freely, or its mean is its median."""
    steps = [(node.name, single_cells(node.children)) for node in tree.walk() if node.name in ("-", "/")]
    found = []
    for line in _lines(table):
        if singles.isdisjoint(line) or not in_ranges.isdisjoint(line):
            continue
        terms = [value for y, x in line if isinstance(value := table.cells[y][x].value, float)]
        signs = {sign for sign, cells in steps if len(cells) == 2 and set(line).issuperset(cells)}
        if maker := _maker(terms, signs):
            found.append(Pattern(line, maker))
    return found


def _lines(table: Table) -> Iterator[list[Place]]:
    numbers = [
        (y, x) for y, row in enumerate(table.cells) for x, cell in enumerate(row) if cell.kind is Kind.NUMBER
    ]
    for axis in (0, 1):
        lines: dict[int, list[Place]] = {}
        for place in numbers:
            lines.setdefault(place[axis], []).append(place)
        yield from lines.values()


def _maker(terms: list[float], signs: Set[str]) -> Maker | None:
    """A line is taken for a sequence only if the formula subtracts or divides two of its terms."""
    if len(terms) > 1 and min(terms) > 0 and snapped(sum(terms)) == 1:
        return partial(shares, 1, len(terms))
    if len(terms) < _LEAST_TERMS or terms[0] == terms[1]:
        return None
    if "-" in signs and all(math.isclose(b - a, terms[1] - terms[0]) for a, b in pairwise(terms)):
        return partial(_arithmetic, terms)
    if (
        "/" in signs
        and all(terms)
        and all(math.isclose(b / a, terms[1] / terms[0]) for a, b in pairwise(terms))
    ):
        return partial(_geometric, terms)
    return None


def shares(total: float, count: int, chance: random.Random) -> list[float]:
    """Positive weights or probabilities, in hundredths of the total, or finer where there are many."""
    parts = 10 ** len(str(10 * count))
    cuts = [0, *sorted(chance.sample(range(1, parts), count - 1)), parts]
    return [snapped(total * (high - low) / parts) for low, high in pairwise(cuts)]


def _arithmetic(terms: list[float], chance: random.Random) -> list[float]:
    scale, shift = chance.randint(1, 5), chance.randint(0, 9)
    return [snapped(term * scale + shift) for term in terms]


def _geometric(terms: list[float], chance: random.Random) -> list[float]:
    scale, steeper = chance.randint(1, 9), chance.choice([1, 2 if len(terms) < 20 else 1.01])
    return [snapped(term * scale * steeper**index) for index, term in enumerate(terms)]
