"""A question's table. These records are stored with the question, so a cell's text must keep its meaning."""

import csv
import io
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Self

from progressive.limits import CELL_CHARS, TABLE_CELLS, TABLE_COLUMNS, TABLE_ROWS
from progressive.spreadsheets.addresses import address, column_letters
from progressive.spreadsheets.values import FIRST_DAY, ErrorValue, Grid, Kind, Scalar, days_of

CURRENCIES = "$£€¥₹"
_NUMBER = re.compile(rf"(-?)[{CURRENCIES}]?((?:0|[1-9]\d*)(?:\.\d+)?)(?:E([-+]?\d{{1,3}}))?(%?)", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?", re.ASCII)
_TIME = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?", re.ASCII)
_ERRORS = {error.value: error for error in ErrorValue}


class BadTable(ValueError):
    """The message says what is wrong, and what to do."""


@dataclass(frozen=True)
class Cell:
    """`text` is what a grid shows."""

    address: str
    text: str
    kind: Kind
    value: Scalar

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DATE, Kind.TIME)


@dataclass(frozen=True)
class Table:
    """Row 1 comes first, and all rows are as long. `read_table` gives each cell one of these spellings:

    `-1200.5`, `1.5E+20`, `20%`, `$4.50`, `2024-03-01`, `2024-03-01 09:30`, `9:30`, `TRUE`, `#N/A`.
    Any other is text, and so is whatever follows an apostrophe. No cell is ever a formula.
    """

    rows: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> Self:
        """Without empty rows and columns at the end. Raises `BadTable` past a limit."""
        return cls.of_cells(
            {(y, x): text for y, row in enumerate(rows) for x, text in enumerate(row) if text}
        )

    @classmethod
    def of_cells(cls, cells: dict[tuple[int, int], str]) -> Self:
        height = max((row + 1 for row, _ in cells), default=0)
        width = max((column + 1 for _, column in cells), default=0)
        check_size(height, width)
        for place, text in cells.items():
            if len(text) > CELL_CHARS:
                raise BadTable(
                    f"Cell {address(*place)} has {len(text):,} characters, and the limit is {CELL_CHARS:,}. "
                    "Shorten it."
                )
        return cls(tuple(tuple(cells.get((y, x), "") for x in range(width)) for y in range(height)))

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(map(column_letters, range(self.width)))

    @cached_property
    def cells(self) -> tuple[tuple[Cell, ...], ...]:
        width = self.width
        return tuple(
            tuple(
                Cell(address(y, x), text.removeprefix("'"), *meaning(text))
                for x, text in enumerate([*row, *[""] * (width - len(row))])
            )
            for y, row in enumerate(self.rows)
        )

    @property
    def has_headings(self) -> bool:
        """Whether row 1 is all text, with more rows below."""
        return self.height > 1 and {cell.kind for cell in self.cells[0]} - {Kind.BLANK} == {Kind.TEXT}

    @property
    def values(self) -> Grid:
        return [[cell.value for cell in row] for row in self.cells]

    def as_text(self, *, decimal_comma: bool = False) -> str:
        """With tabs between its cells. `read_table`, told the same decimal mark, reads it back equal."""
        text = io.StringIO()
        rows = [
            [cell.replace(".", ",") if decimal_comma and _NUMBER.fullmatch(cell) else cell for cell in row]
            for row in self.rows
        ]
        # A lone column has no tabs to show that the commas in it part nothing.
        is_open = self.width == 1 and any(re.search("[,;|]|  |^sep=", row[0]) for row in rows)
        csv.writer(
            text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL if is_open else csv.QUOTE_MINIMAL
        ).writerows(rows)
        return text.getvalue().removesuffix("\n")


@dataclass(frozen=True)
class Spreadsheet:
    """What makes a question a spreadsheet question. The teacher's `reference` formula judges, if given."""

    table: Table = field(default_factory=Table)
    reference: str = ""


def check_size(height: int, width: int) -> None:
    for size, limit, what in (
        (height, TABLE_ROWS, "rows"),
        (width, TABLE_COLUMNS, "columns"),
        (height * width, TABLE_CELLS, "cells"),
    ):
        if size > limit:
            raise BadTable(
                f"The table has more than {limit:,} {what}, which is the limit. "
                "Keep only the rows and columns that the question needs."
            )


def meaning(text: str) -> tuple[Kind, Scalar]:
    """Of a cell as a `Table` spells it."""
    if not text:
        return Kind.BLANK, None
    if found := _NUMBER.fullmatch(text):
        number = float(f"{found[1]}{found[2]}e{int(found[3] or 0) - 2 * len(found[4])}")
        if math.isfinite(number):
            return Kind.NUMBER, number + 0.0
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            if (days := days_of(datetime.fromisoformat(text))) >= FIRST_DAY:
                return Kind.DATE, days
    if found := _TIME.fullmatch(text):
        return Kind.TIME, (int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3] or 0)) / 86400
    if text in ("TRUE", "FALSE"):
        return Kind.BOOLEAN, text == "TRUE"
    if text in _ERRORS:
        return Kind.ERROR, _ERRORS[text]
    return Kind.TEXT, text.removeprefix("'")
