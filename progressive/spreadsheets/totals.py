"""Finds the cells of a table that follow from others, so that they still do when the table is varied."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from progressive.spreadsheets.addresses import Place
from progressive.spreadsheets.values import Grid

Rule = Callable[[Sequence[float]], float]
# Fewer rows than this agree too easily by chance.
_LEAST_ROWS = 3


@dataclass(frozen=True)
class Total:
    place: Place
    sources: tuple[Place, ...]
    rule: Rule

    def worked_out(self, grid: Grid) -> float | None:
        numbers = [value for row, column in self.sources if isinstance(value := grid[row][column], float)]
        return self.rule(numbers) if len(numbers) == len(self.sources) else None

    def holds(self, grid: Grid) -> bool:
        value, expected = grid[self.place[0]][self.place[1]], self.worked_out(grid)
        return isinstance(value, float) and expected is not None and math.isclose(value, expected)


def totals_in(grid: Grid) -> list[Total]:
    """In the order in which to work them out: columns such as quantity times price, then a row of sums."""
    width = len(grid[0]) if grid else 0
    rows = {x: [y for y, row in enumerate(grid) if isinstance(row[x], float)] for x in range(width)}
    rows = {column: found for column, found in rows.items() if len(found) >= _LEAST_ROWS}
    feet = [
        Total((ys[-1], x), tuple((y, x) for y in ys[:-1]), sum)
        for x, ys in rows.items()
        if ys[_LEAST_ROWS:] or any("total" in str(label).casefold() for label in grid[ys[-1]])
    ]
    feet = [foot for foot in feet if foot.holds(grid)]
    totals: list[Total] = []
    for column, found in rows.items():
        body = [row for row in found if all(foot.place != (row, column) for foot in feet)]
        for sources, rule in _rules([other for other in rows if other < column]):
            cells = (Total((row, column), tuple((row, x) for x in sources), rule) for row in body)
            if all(cell.holds(grid) for cell in cells) and len({grid[row][column] for row in body}) > 1:
                totals += [Total((row, column), tuple((row, x) for x in sources), rule) for row in body]
                break
    return totals + feet


def _rules(columns: list[int]) -> Iterator[tuple[Sequence[int], Rule]]:
    for pair in combinations(columns, 2):
        yield from ((pair, math.prod), (pair, sum))
    for pair in permutations(columns, 2):
        yield pair, lambda numbers: numbers[0] - numbers[1]
    for start in range(len(columns) - 2):
        yield columns[start:], sum
