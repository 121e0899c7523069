"""The cells of an Excel 97-2003 workbook."""

from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from notebooks_app.formats.scripts import lowered, raised
from notebooks_app.formats.sheets.cell_formats import format_of
from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row
from notebooks_app.formats.source import OLD_OFFICE, Source, tidy
from notebooks_app.refusal import Refusal
from progressive import xls
from progressive.sandbox import SandboxError, shared_sandbox

_SECONDS = 20
_SCRIPTS = {xls.Position.RAISED: raised, xls.Position.LOWERED: lowered}


def is_workbook(source: Source) -> bool:
    """A .doc may have a workbook embedded in it."""
    data = source.data
    return (
        data.startswith(OLD_OFFICE)
        and "Workbook\0".encode("utf-16-le") in data
        and "WordDocument".encode("utf-16-le") not in data
    )


def grids(source: Source) -> Iterator[Grid]:
    try:
        book = shared_sandbox().call(xls.book_in, source.data, seconds=_SECONDS)
    except SandboxError:
        book = None
    if book is None:
        raise Refusal(_("This .xls file cannot be read. Save it as .xlsx with no password, and import that."))
    for sheet in book.sheets:
        grid = Grid(tidy(sheet.name), is_hidden=sheet.is_hidden)
        for row, values in groupby(sheet.values, lambda value: value.row):
            cells = {value.column: _cell(value, book) for value in values}
            grid.add(Row(row + 1, {column: cell for column, cell in cells.items() if cell.text}))
        grid.merge_down((column, first + 1, last + 1) for column, first, last in sheet.merged)
        yield grid


def _cell(value: xls.Value, book: xls.Book) -> Cell:
    text = "".join(_SCRIPTS.get(position, str)(run) for run, position in value.runs)
    if value.kind is xls.Kind.NUMBER:
        return format_of(value.format, book.codes, book.from_1904)(text)
    return Cell(tidy(text).strip(), Kind[value.kind.name])
