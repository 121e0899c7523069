"""A sheet as its cells. Only those with something in them are held, so that a sparse sheet costs nothing."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from notebooks_app.formats.reading import too_many
from progressive.limits import UPLOAD_QUESTIONS

MOST_COLUMNS = 100
_MOST_ROWS = 2 * UPLOAD_QUESTIONS + 1000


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

    @cached_property
    def usual_width(self) -> int:
        widths = Counter(row.width for row in self.rows if row.width > 1)
        return min(widths, key=lambda width: (-widths[width], width), default=1)

    def add(self, row: Row) -> None:
        if row.cells or row.images:
            self.rows.append(row)
        if len(self.rows) > _MOST_ROWS:
            raise too_many()


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
