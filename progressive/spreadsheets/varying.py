"""Tables like a given one, with other values.

A correct formula may lean on what the table plainly promises, so each copy keeps that: its headings, the
kind, sign and decimals of each value, distinct keys, the order of dates and of a lookup's bands, its totals,
its patterns, and whatever the formula looks for.
"""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Set
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain, islice, pairwise

from progressive.spreadsheets.addresses import Place
from progressive.spreadsheets.functions import finds_nearest
from progressive.spreadsheets.landmarks import Landmark, constants, landmarks, rivals, thresholds
from progressive.spreadsheets.patterns import patterns_in, shares
from progressive.spreadsheets.syntax import Node
from progressive.spreadsheets.table import Cell, Table
from progressive.spreadsheets.totals import totals_in
from progressive.spreadsheets.values import EPOCH, FIRST_DAY, Grid, Kind, Scalar, days_of, snapped

_MOST_COPIES, _FEWEST_COPIES = 80, 6
_CELLS_IN_ALL_COPIES = 40_000
_MINUTE = 1 / 1440
_ANY_DAY = (float("-inf"), float("inf"))
_OPPOSITES = {"yes": "no", "no": "yes", "y": "n", "n": "y"}


def varied(
    table: Table, tree: Node, read: Set[Place], also_kept: Set[Landmark] = frozenset()
) -> Iterator[Grid]:
    """Copies that try out the formula `tree`, which reads the cells `read`. They are the same every time.

    A column that it does not read stays as it is if it holds one of its constants, or of `also_kept`.
    """
    if table and read:
        copier = _Copier(table, tree, read, constants(tree) | also_kept)
        for _ in range(copies_of(table)):
            yield copier.copy()


def copies_of(table: Table) -> int:
    return max(_FEWEST_COPIES, min(_MOST_COPIES, _CELLS_IN_ALL_COPIES // (table.height * table.width)))


class _Copier:
    def __init__(self, table: Table, tree: Node, read: Set[Place], kept: Set[Landmark]) -> None:
        self._table = table
        self._random = random.Random(0)
        marks = landmarks(tree)
        self._numbers = [mark for mark in marks if isinstance(mark, float)]
        self._texts = [mark for mark in marks if isinstance(mark, str)]
        self._typed = " ".join(mark for mark in constants(tree) if isinstance(mark, str)).casefold()
        self._keeps_order = any(map(finds_nearest, tree.walk()))
        self._totals = totals_in(table.values)
        self._series, self._headings = self._series_read(tree, read)
        in_series = {place for series in self._series for place in series}
        singles = {(area.top, area.left) for area in tree.areas() if area.is_cell}
        self._singles = sorted((read & singles) - in_series)
        self._unread: list[Place] = []
        self._take_in_unread(read, kept)
        self._thresholds = {one[0]: thresholds(tree, one) for one in (*self._series, *zip(self._singles))}
        numbers = {place for place in self._singles if self._cell(place).kind is Kind.NUMBER}
        self._rivals = [pair for pair in rivals(tree) if numbers.issuperset(pair)]
        self._patterns = patterns_in(table, tree, numbers - set(chain(*self._rivals)), in_series)
        self._keeps_year = not tree.calls("YEAR")

    def copy(self) -> Grid:
        grid = self._table.values
        for series in self._series:
            self._put(grid, series, self._new_series(series))
        self._put(grid, self._unread, [self._near(self._cell(place), 4) for place in self._unread])
        self._put(grid, self._singles, [self._new_single(place, grid) for place in self._singles])
        for pattern in self._patterns:
            self._put(grid, pattern.places, list(pattern.values(self._random)))
        for pair in self._rivals:
            first, second = (grid[row][column] for row, column in pair)
            turns = [[first, second], [first, second], [second, first], [second, second]]
            self._put(grid, list(pair), self._random.choice(turns))
        for kind in (Kind.DATE, Kind.TIME):
            moments = [place for place in self._singles if self._cell(place).kind is kind]
            moments.sort(key=lambda place: _number(self._cell(place).value))
            self._put(grid, moments, sorted((grid[row][column] for row, column in moments), key=_number))
        for total in self._totals:
            self._put(grid, [total.place], [snapped(total.worked_out(grid) or 0.0)])
        return grid

    def _cell(self, place: Place) -> Cell:
        return self._table.cells[place[0]][place[1]]

    @staticmethod
    def _put(grid: Grid, places: list[Place], values: list[Scalar]) -> None:
        for (row, column), value in zip(places, values, strict=True):
            grid[row][column] = value

    def _series_read(self, tree: Node, read: Set[Place]) -> tuple[list[list[Place]], list[Place]]:
        """The runs of like cells that are read together, and the headings that are."""
        size = self._table.height, self._table.width
        areas = tree.areas()
        singles = {(area.top, area.left) for area in areas if area.is_cell}
        down = {place for area in areas if area.height > 1 for place in area.places(*size)}
        across = {place for area in areas if area.height == 1 < area.width for place in area.places(*size)}
        lines: dict[tuple[int, int], list[Place]] = defaultdict(list)
        headings = []
        for row, column in sorted(down | across | (read - singles)):
            if row == 0 and self._table.has_headings:
                headings.append((row, column))
            else:
                is_across = (row, column) in across and (row, column) not in down
                lines[(row, -1) if is_across else (-1, column)].append((row, column))
        series = []
        for line in lines.values():
            kinds = [kind for place in line if (kind := self._cell(place).kind) is not Kind.BLANK]
            filled = [index for index, place in enumerate(line) if self._cell(place).kind is not Kind.BLANK]
            if kinds:
                # Gaps move about. Empty cells after the last value are only the end of a shorter list.
                like = (max(reversed(kinds), key=kinds.count), Kind.BLANK)
                series.append([one for one in line[: filled[-1] + 1] if self._cell(one).kind in like])
        return series, headings

    def _take_in_unread(self, read: Set[Place], kept: Set[Landmark]) -> None:
        """They vary too, which shows up a range that is too long or too wide."""
        for column in range(self._table.width):
            places = [(row, column) for row in range(self._table.height) if (row, column) not in read]
            places = [place for place in places if self._cell(place).is_numeric]
            values = [_number(self._cell(place).value) for place in places]
            series = next((one for one in self._series if {x for _, x in one} == {column}), None)
            if kept & set(values) or not places:
                continue
            if series and not self._keeps_order:
                kinds = {self._cell(place).kind for place in series}
                series += [place for place in places if self._cell(place).kind in kinds]
            elif len(values) < 3 or not all(first < second for first, second in pairwise(values)):
                # Rising numbers, such as years, label their rows.
                self._unread += places

    def _new_series(self, series: list[Place]) -> list[Scalar]:
        cells = [self._cell(place) for place in series]
        old = [cell.value for cell in cells]
        filled = [cell for cell in cells if cell.value is not None]
        is_numeric = filled[0].is_numeric
        if self._keeps_order and not is_numeric:
            return old
        if is_numeric and not self._shares_keys(series):
            new = self._new_numbers(filled, self._thresholds[series[0]])
        else:
            new = self._same_values([cell.value for cell in filled])
        numbers = [_number(cell.value) for cell in filled]
        if self._keeps_order and numbers in (sorted(numbers), sorted(numbers, reverse=True)):
            # The lowest band still starts where it did, so that no value falls below it.
            lowest = min(numbers)
            bands = sorted([lowest, *(one for one in map(_number, new) if one > lowest)])[: len(old)]
            if len(bands) < len(old):
                return old
            return list(bands if numbers[0] == lowest else reversed(bands))
        gaps = len(cells) - len(filled)
        new += [None if index == 0 or self._random.random() < 0.5 else new[0] for index in range(gaps)]
        if gaps and len(new) > 3 and self._random.random() < 0.3:
            new[len(filled) - 1] = None
        self._random.shuffle(new)
        return new

    def _shares_keys(self, series: list[Place]) -> bool:
        """Whether it and another hold the same codes, as orders and a price list do."""
        values = {self._cell(place).value for place in series}
        others = ({self._cell(place).value for place in one} for one in self._series if one is not series)
        return len(values) > 2 and any(
            len(other) > 2 and (other <= values or values <= other) for other in others
        )

    def _same_values(self, old: list[Scalar]) -> list[Scalar]:
        """Each at least once, but as often as chance has it."""
        distinct = list(dict.fromkeys(old))
        return distinct + self._random.choices(distinct, k=len(old) - len(distinct))

    def _new_numbers(self, cells: list[Cell], limits: list[float]) -> list[Scalar]:
        old = [_number(cell.value) for cell in cells]
        distinct = set(old)
        if distinct == {0, 1}:
            return self._same_values(list(old))
        if snapped(sum(old)) in (1, 100) and min(old) > 0 and len(distinct) > 2:
            return [
                *(old if self._random.random() < 0.5 else shares(snapped(sum(old)), len(old), self._random))
            ]
        unit = min(map(_unit, cells))
        spread = max((max(old) - min(old)) / 2, unit * len(distinct))
        least = _least(cells[0].kind, min(old), unit)
        low = max(min(old) - spread, least)
        high = max(old) + spread if max(old) >= 0 else min(max(old) + spread, -unit)
        if cells[0].kind is Kind.TIME and max(old) < 1:
            high = min(high, 1 - unit)
        first_day, last_day = _year_of(old) if cells[0].kind is Kind.DATE and self._keeps_year else _ANY_DAY
        low, high = max(low, first_day), min(high, last_day)
        # What the formula looks for stays there, and its boundaries are tried from both sides.
        chosen = dict.fromkeys(mark for mark in self._numbers if mark in distinct)
        far = [
            mark for mark in limits if cells[0].kind is Kind.NUMBER and (least <= mark < low or mark > high)
        ]
        for mark in self._numbers:
            is_far = mark in far
            if (is_far or low <= mark <= high) and self._random.random() < 0.6:
                beside = min(mark + unit * self._random.choice([-1, 0, 0, 1]), last_day)
                chosen[_on_grid(beside, unit, least if is_far else low)] = None
        for _ in range(20 * len(distinct)):
            if len(chosen) < len(distinct):
                chosen[_on_grid(self._random.uniform(low, high), unit, low)] = None
        values: list[Scalar] = list(islice(chosen | dict.fromkeys(old), len(distinct)))
        # Repeats all go to one value, so that there is one mode.
        return values + [self._random.choice(values)] * (len(old) - len(values))

    def _new_single(self, place: Place, grid: Grid) -> Scalar:
        cell = self._cell(place)
        lines = [line for line in (*self._series, self._headings) if line]
        homes = [line for line in lines if any(_same(self._cell(one).value, cell.value) for one in line)]
        alike = [line for line in lines if any(self._cell(one).kind is cell.kind for one in line)]
        options = [grid[y][x] for line in (homes or alike)[:1] for y, x in line if grid[y][x] is not None]
        chance = self._random.random()
        if cell.kind is Kind.BOOLEAN:
            return chance < 0.5
        if cell.kind is Kind.TEXT:
            if place[0] == 0 and self._table.has_headings and self._table.height > 2 and not homes:
                return cell.value if chance < 0.5 else self._reworded(cell.text)
            is_sought = any(_same(text, cell.value) for text in self._texts)
            if is_sought:
                options += self._other_choices(place)
            if is_sought or chance < 0.3:
                options += [text for text in self._texts if len(text) > 1 or len(cell.text) == 1]
            if options and chance < 0.8:
                return self._random.choice(options)
            return self._reworded(cell.text)
        if not cell.is_numeric:
            return cell.value
        if homes and not self._keeps_order and chance < 0.7:
            return self._random.choice(options)
        value, unit = _number(cell.value), _unit(cell)
        marks = [_number(one) for one in options if isinstance(one, float)] + self._numbers
        marks = [
            mark
            for mark in marks
            if mark in (0, *self._thresholds[place])
            or abs(value) / 20 <= abs(mark) <= 20 * abs(value)
            or not value
        ]
        if marks and chance < 0.6:
            mark = self._random.choice(marks)
            return snapped(mark + unit * self._random.choice([-1 if mark or value < 0 else 0, 0, 1]))
        return self._near(cell, 1)

    def _other_choices(self, place: Place) -> list[Scalar]:
        """What else a cell may hold, whose text the formula tests for."""
        text = self._cell(place).text
        if opposite := _OPPOSITES.get(text.casefold()):
            return [opposite.upper() if text.isupper() else opposite.title() if text.istitle() else opposite]
        below = [row[place[1]] for row in self._table.cells[self._table.has_headings :]]
        others: list[Scalar] = [cell.value for cell in below if cell.kind is Kind.TEXT and cell.text != text]
        return others or ([] if self._texts[1:] else ["Other"])

    def _near(self, cell: Cell, width: float) -> float:
        value, unit = _number(cell.value), _unit(cell)
        if cell.kind is Kind.DATE:
            low, high = value - 500, value + 500
        elif cell.kind is Kind.TIME and value < 1:
            low, high = value - 0.2, min(value + 0.2, 1 - unit)
        else:
            low, high = abs(value) * 0.4 - 2 * unit, abs(value) * (1 + 0.8 * width) + 3 * unit
            high = min(high, 1) if cell.text.endswith("%") and 0 <= value <= 1 else high
        least = _least(cell.kind, abs(value), unit)
        return _on_grid(self._random.uniform(low, high), unit, least) * (-1 if value < 0 else 1)

    def _reworded(self, text: str) -> str:
        """Words change in length, and codes keep theirs. What the formula looks for stays."""

        def changed(found: re.Match[str]) -> str:
            run = found[0]
            if len(run) > 1 and run.casefold() in self._typed:
                return run
            if run.isdigit():
                return "".join(self._random.choices("123456789", k=len(run)))
            size = (
                len(run) if run.isupper() or len(run) < 3 else max(2, len(run) + self._random.randint(-2, 3))
            )
            word = "".join(self._random.choices(string.ascii_lowercase, k=size))
            return word.upper() if run.isupper() else word.capitalize() if run[0].isupper() else word

        return re.sub(r"[0-9]+|[^\W\d_]+", changed, text)


def _number(value: Scalar) -> float:
    return value if isinstance(value, float) else 0.0


def _same(first: Scalar, second: Scalar) -> bool:
    return str(first).casefold() == str(second).casefold()


def _unit(cell: Cell) -> float:
    """The smallest step that its digits show."""
    value = _number(cell.value)
    if cell.kind is not Kind.NUMBER:
        return 1.0 if cell.kind is Kind.DATE and value.is_integer() else _MINUTE
    digits = Decimal(re.sub(r"[^-+.\dE]", "", cell.text))
    return max(
        float(Decimal(1).scaleb(int(digits.as_tuple().exponent) - 2 * cell.text.endswith("%"))), 1e-300
    )


def _least(kind: Kind, smallest: float, unit: float) -> float:
    """Values that were all positive stay so."""
    if kind is Kind.DATE:
        return FIRST_DAY
    return min(unit, smallest) if smallest >= 0 else float("-inf")


def _year_of(days: list[float]) -> tuple[float, float]:
    """Its first and last day, if they all fall in one."""
    first, last = ((EPOCH + timedelta(day)).year for day in (min(days), max(days)))
    return (days_of(datetime(first, 1, 1)), days_of(datetime(last, 12, 31))) if first == last else _ANY_DAY


def _on_grid(number: float, unit: float, least: float) -> float:
    number = max(number, least)
    return snapped(round(number / unit) * unit) if abs(number) < unit * 1e15 else snapped(number)
