"""A sheet as its cells. Only those with something in them are held, so that a sparse sheet costs nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from notebooks_app.formats.reading import too_many
from notebooks_app.formats.source import too_much
from notebooks_app.refusal import Refusal
from progressive.limits import UNPACKED_BYTES, UPLOAD_QUESTIONS

MOST_COLUMNS = 100
_MOST_ROWS = 2 * UPLOAD_QUESTIONS + 1000
# For a whole file. A few bytes can repeat a row, a cell or a text any number of times.
_MOST_ROWS_IN_ALL, _MOST_CELLS = 5 * _MOST_ROWS, 50 * UPLOAD_QUESTIONS
_WIDEST_ROW = 2**14


class Kind(Enum):
    """TEXT is as it was typed. UNTYPED is a CSV's text, which a spreadsheet may have changed."""

    TEXT = auto()
    UNTYPED = auto()
    NUMBER = auto()
    CUT = auto()
    DATE = auto()
    TIME = auto()
    ERROR = auto()
    UNCALCULATED = auto()


class Cell(NamedTuple):
    text: str
    kind: Kind = Kind.TEXT


@dataclass
class Row:
    """`number` counts from 1, as a spreadsheet shows it. `images` hold each one's bytes and description.

    `width` is how many cells a row of a CSV has, the empty ones too.
    """

    number: int
    cells: dict[int, Cell]
    images: list[tuple[bytes, str]] = field(default_factory=list)
    width: int = 0

    def text(self, column: int | None) -> str:
        return self.cells[column].text if column is not None and column in self.cells else ""


@dataclass
class Grid:
    """`is_delimited` marks a CSV, in which a stray separator moves the rest of a row along."""

    name: str = ""
    rows: list[Row] = field(default_factory=list)
    is_hidden: bool = False
    is_delimited: bool = False
    cells: int = 0
    characters: int = 0

    @cached_property
    def usual_width(self) -> int:
        widths = Counter(row.width for row in self.rows if row.width > 1)
        return min(widths, key=lambda width: (-widths[width], width), default=1)

    def add(self, row: Row) -> None:
        if row.cells or row.images:
            self.rows.append(row)
        if len(self.rows) > _MOST_ROWS:
            raise too_many()
        self.cells += len(row.cells)
        self.characters += sum(len(cell.text) for cell in row.cells.values())
        _check_amounts(self.cells, self.characters)

    def merge_down(self, spans: Iterable[tuple[int, int, int]]) -> None:
        """Each is a column and its first and last row. A question's number is often merged down its parts."""
        rows = {row.number: row for row in self.rows}
        for column, first, last in islice(spans, 50_000):
            if first in rows and column in rows[first].cells:
                for below in rows.keys() & range(first + 1, min(last, first + 100) + 1):
                    rows[below].cells.setdefault(column, rows[first].cells[column])


def within_limits(grids: Iterable[Grid]) -> Iterator[Grid]:
    """Holds a file's sheets, taken together, to the limits."""
    rows = cells = characters = 0
    for grid in grids:
        rows, cells, characters = rows + len(grid.rows), cells + grid.cells, characters + grid.characters
        if rows > _MOST_ROWS_IN_ALL:
            raise too_many()
        _check_amounts(cells, characters)
        yield grid


def check_width(cells: int) -> None:
    if cells > _WIDEST_ROW:
        raise _too_many_cells()


def _check_amounts(cells: int, characters: int) -> None:
    if cells > _MOST_CELLS:
        raise _too_many_cells()
    if characters > UNPACKED_BYTES:
        raise too_much()


def _too_many_cells() -> Refusal:
    return Refusal(
        _("This has too many cells: the limits are %(row)s in a row and %(all)s in all. Split it.")
        % {"row": f"{_WIDEST_ROW:,}", "all": f"{_MOST_CELLS:,}"}
    )


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
