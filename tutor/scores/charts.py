"""Lays out charts for the templates to draw as SVG.

Places are percentages of the drawing, so that it fits any width while its text keeps its size.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tutor.scores.sheets import Number, Sheet

_STYLES = 6
# Beyond these, labels are left out in turn. Short ones, such as a round's number, can stand closer.
_MOST_LABELS = 4
_SHORT_LABEL, _MOST_SHORT_LABELS = 2, 14
# Where 1 and 0 stand in a plot. The rest holds its labels.
_TOP, _BOTTOM = 5.0, 86.0


@dataclass(frozen=True)
class Mark:
    """A number's place along the scale, with the ends of its interval. All are empty where unknown."""

    name: str
    number: Number
    at: str = ""
    low: str = ""
    high: str = ""
    across: str = ""


@dataclass(frozen=True)
class Bars:
    label: str
    note: str
    marks: list[Mark]


@dataclass(frozen=True)
class Series:
    name: str
    style: int
    marks: list[Mark]

    @property
    def segments(self) -> list[tuple[Mark, Mark]]:
        return list(pairwise(self.marks))


@dataclass(frozen=True)
class Plot:
    """The ticks are (place, label)."""

    series: list[Series]
    across: list[tuple[str, str]]
    up: list[tuple[str, str]]


@dataclass(frozen=True)
class Chart:
    """Drawn from its sheet, which the page also shows as a table. `more` counts the groups left out."""

    name: str
    title: str
    help: str
    sheet: Sheet
    legend: Sequence[str] = ()
    bars: Sequence[Bars] = ()
    plot: Plot | None = None
    more: int = 0


def bar_chart(
    name: str,
    title: str,
    help: str,
    sheet: Sheet,
    columns: Sequence[str],
    *,
    full: float | None = 1.0,
    notes: Sequence[str] = (),
    more: int = 0,
) -> Chart:
    """`full` is the value of a whole bar. With None, that is the largest."""
    lines, columns = sheet.lines, _measured(sheet, columns)
    top = full or max((line.numbers[each].value or 0 for line in lines for each in columns), default=0) or 1
    bars = [
        Bars(
            line.label,
            notes[index] if notes else "",
            [_mark(each, line.numbers[each], lambda value: 100 * value / top) for each in columns],
        )
        for index, line in enumerate(lines)
    ]
    return Chart(name, title, help, sheet, columns, bars if columns else (), more=more)


def line_chart(
    name: str, title: str, help: str, sheet: Sheet, columns: Sequence[str], ticks: Sequence[str] = ()
) -> Chart:
    """For values from 0 to 1, with the lines evenly spaced. `ticks` are shorter than their labels."""
    columns, count = _measured(sheet, columns), len(sheet.lines)
    if not columns:
        return Chart(name, title, help, sheet)

    def across(index: float) -> str:
        return _percent(8 + 84 * (index + 0.5) / count)

    series = []
    for order, column in enumerate(columns):
        # Side by side, so that one interval does not hide another.
        shift = (order - (len(columns) - 1) / 2) * min(0.025 * count, 0.6 / len(columns))
        numbers = [(index, line.numbers[column]) for index, line in enumerate(sheet.lines)]
        marks = [
            _mark(column, each, _height, across(i + shift)) for i, each in numbers if each.value is not None
        ]
        series.append(Series(column, order % _STYLES, marks))
    ticks = ticks or [line.label for line in sheet.lines]
    short = all(len(tick) <= _SHORT_LABEL for tick in ticks)
    step = math.ceil(count / (_MOST_SHORT_LABELS if short else _MOST_LABELS))
    show = series[0].marks[0].number.show
    plot = Plot(
        series,
        across=[(across(index), ticks[index]) for index in range(count - 1, -1, -step)],
        up=[(_percent(_height(value)), show(value)) for value in (0, 0.25, 0.5, 0.75, 1)],
    )
    return Chart(name, title, help, sheet, columns, plot=plot)


def _measured(sheet: Sheet, columns: Sequence[str]) -> list[str]:
    return [each for each in columns if any(line.numbers[each].value is not None for line in sheet.lines)]


def _mark(name: str, number: Number, place: Callable[[float], float], across: str = "") -> Mark:
    if number.value is None:
        return Mark(name, number)
    at, *ends = (_percent(place(value)) for value in (number.value, *(number.interval or ())))
    low, high = ends or ("", "")
    return Mark(name, number, at, low, high, across)


def _height(value: float) -> float:
    return _BOTTOM - value * (_BOTTOM - _TOP)


def _percent(place: float) -> str:
    return f"{place:.2f}%"
