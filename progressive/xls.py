"""The cells of an old Excel file, read in a worker: on a bad file, xlrd can take any memory or time.

It is in this package because a worker runs no other's code.
"""

import io
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

from progressive.sandbox import unmetered


class Position(Enum):
    PLAIN = 0
    RAISED = 1
    LOWERED = 2


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    ERROR = auto()


class Value(NamedTuple):
    """Rows and columns count from 0. Text has several `runs` where its position changes."""

    row: int
    column: int
    kind: Kind
    runs: list[tuple[str, Position]]
    format: int


@dataclass(frozen=True)
class Sheet:
    """`merged` has the column, first row and last row of each cell that is merged downwards."""

    name: str
    is_hidden: bool
    values: list[Value]
    merged: list[tuple[int, int, int]]


@dataclass(frozen=True)
class Book:
    """`codes` has the number formats that the file defines itself."""

    sheets: list[Sheet]
    codes: dict[int, str]
    from_1904: bool


def book_in(data: bytes) -> Book | None:
    """None if the file cannot be read."""
    with unmetered():
        import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            # Some programs write a container that is faulty, but that spreadsheets open.
            ignore_workbook_corruption=True,
        )
        codes = {code.format_key: code.format_str for code in book.format_list}
        return Book([_sheet(sheet) for sheet in book.sheets()], codes, bool(book.datemode))
    except MemoryError:
        raise
    except Exception:
        # xlrd has no one exception for a damaged file.
        return None


def _sheet(sheet: Any) -> Sheet:
    values = [
        _value(sheet, row, column)
        for row in range(sheet.nrows)
        for column, stored in enumerate(sheet.row_values(row))
        if stored != ""
    ]
    merged = [(left, top, below - 1) for top, below, left, right in sheet.merged_cells if right == left + 1]
    return Sheet(sheet.name, bool(sheet.visibility), values, merged)


def _value(sheet: Any, row: int, column: int) -> Value:
    import xlrd

    cell, fonts = sheet.cell(row, column), sheet.book.font_list
    style = sheet.book.xf_list[cell.xf_index]
    match cell.ctype:
        case xlrd.XL_CELL_ERROR:
            kind, text = Kind.ERROR, xlrd.error_text_from_code.get(cell.value, "#N/A")
        case xlrd.XL_CELL_BOOLEAN:
            kind, text = Kind.TEXT, "true" if cell.value else "false"
        case xlrd.XL_CELL_TEXT:
            kind, text = Kind.TEXT, cell.value
        case _:
            kind, text = Kind.NUMBER, repr(cell.value)
    changes = sheet.rich_text_runlist_map.get((row, column), [])
    starts = [(0, Position.PLAIN), *((at, Position(fonts[font].escapement)) for at, font in changes)]
    # The file counts in UTF-16.
    units = text.encode("utf-16-le", "replace")
    runs = [
        (units[2 * start : 2 * end].decode("utf-16-le", "replace"), position)
        for (start, position), (end, _) in pairwise([*starts, (len(units), Position.PLAIN)])
        if start < end
    ]
    return Value(row, column, kind, runs, style.format_key)
