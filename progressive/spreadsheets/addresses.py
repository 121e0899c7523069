"""Where cells are. Rows and columns count from 0 here, and from 1 and A in an address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

Place = tuple[int, int]

SHEET_ROWS = 2**20
SHEET_COLUMNS = 2**14
_CORNER = re.compile(r"\$?([A-Z]*)\$?(\d*)")


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


@dataclass(frozen=True)
class Area:
    """A rectangle of cells, which includes its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, text: str) -> Self:
        """From `B2`, `$B$2:C5`, `B:C`, `2:5` or `B2:B`, in capitals, with its corners in either order."""
        corners = [found.groups() for piece in text.split(":") if (found := _CORNER.fullmatch(piece))]
        (first_letters, first_digits), (last_letters, last_digits) = corners[0], corners[-1]
        top, bottom = sorted([int(first_digits or 1) - 1, int(last_digits or SHEET_ROWS) - 1])
        left, right = sorted([_column(first_letters or "A"), _column(last_letters or "XFD")])
        return cls(top, left, bottom, right)

    def __str__(self) -> str:
        first = address(self.top, self.left)
        return first if self.is_cell else f"{first}:{address(self.bottom, self.right)}"

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def is_cell(self) -> bool:
        return self.height == self.width == 1

    @property
    def exists(self) -> bool:
        return self.top >= 0 and self.bottom < SHEET_ROWS and self.right < SHEET_COLUMNS

    def holds(self, place: Place) -> bool:
        return self.top <= place[0] <= self.bottom and self.left <= place[1] <= self.right

    def places(self, height: int, width: int) -> Iterator[Place]:
        """Those within a table of this size."""
        for row in range(self.top, min(self.bottom + 1, height)):
            for column in range(self.left, min(self.right + 1, width)):
                yield row, column

    def closed(self, height: int, width: int) -> Self:
        """A whole column or row ends where a table of this size does."""
        bottom = max(self.top, height - 1) if self.bottom == SHEET_ROWS - 1 else self.bottom
        right = max(self.left, width - 1) if self.right == SHEET_COLUMNS - 1 else self.right
        return replace(self, bottom=bottom, right=right)


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
