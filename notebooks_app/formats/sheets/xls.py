"""The cells of an Excel 97-2003 workbook. calamine knows a date, but no other format."""

from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row
from notebooks_app.formats.sheets.numbers import number_cell
from notebooks_app.formats.source import OLD_OFFICE, Source, tidy
from notebooks_app.refusal import Refusal
from progressive.sandbox import SandboxError, shared_sandbox
from progressive.xls import sheets_in

_SECONDS = 20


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
        sheets = shared_sandbox().call(sheets_in, source.data, seconds=_SECONDS)
    except SandboxError:
        sheets = None
    if sheets is None:
        raise Refusal(_("This .xls file cannot be read. Save it as .xlsx with no password, and import that."))
    for name, is_hidden, values in sheets:
        grid = Grid(tidy(name), is_hidden=is_hidden)
        for row, found in groupby(values, lambda value: value[0]):
            cells = {column: _cell(Kind[kind], text) for _row, column, kind, text in found}
            grid.add(Row(row + 1, {column: cell for column, cell in cells.items() if cell.text}))
        yield grid


def _cell(kind: Kind, text: str) -> Cell:
    return number_cell(text) if kind is Kind.NUMBER else Cell(tidy(text).strip(), kind)
