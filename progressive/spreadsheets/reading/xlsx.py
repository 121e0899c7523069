"""The cells of an XLSX file. This runs in a worker, since a bad file can take any time or memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from progressive.sandbox import unmetered
from progressive.spreadsheets.addresses import Place, address
from progressive.spreadsheets.reading.delimited import visible
from progressive.spreadsheets.reading.spelling import as_text_cell
from progressive.spreadsheets.table import CURRENCIES, BadTable, Table, check_size
from progressive.spreadsheets.values import Kind, days_of, number_text, written


def rows_in(data: bytes) -> tuple[tuple[str, ...], ...]:
    """A formula gives the value that was saved with it. Raises `BadTable`."""
    with unmetered():
        from openpyxl import load_workbook

    try:
        saved, typed = (
            load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
            for only in (True, False)
        )
        for sheet in typed.worksheets:
            if sheet.sheet_state == "visible" and (formulas := dict(_formula_marks(sheet))):
                return _table(saved[sheet.title], formulas, _awaits_calculation(data)).rows
    except (BadTable, MemoryError):
        raise
    except Exception as error:
        # openpyxl passes on whatever its zip and XML readers raise.
        raise BadTable(
            "This is not an XLSX file, or it is damaged. Save the table as XLSX or CSV."
        ) from error
    return ()


def _filled(sheet: Any) -> Iterator[tuple[Place, Any]]:
    # The size that a file declares is often wrong.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        for cell in row:
            if cell.value not in (None, "") or cell.data_type == "str":
                yield (cell.row - 1, cell.column - 1), cell


def _formula_marks(sheet: Any) -> Iterator[tuple[Place, bool]]:
    """Each cell that holds anything, and whether that is a formula."""
    for (row, column), cell in _filled(sheet):
        check_size(row + 1, column + 1)
        yield (row, column), cell.data_type == "f"


def _awaits_calculation(data: bytes) -> bool:
    """A program that writes formulas gives each the value 0, and asks the spreadsheet to work them out."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = [name for name in package.namelist() if name.endswith("workbook.xml")]
        return any(re.search(b'fullCalcOnLoad="(?:1|true)"', package.read(name)) for name in names)


def _table(sheet: Any, formulas: dict[Place, bool], is_stale: bool) -> Table:
    cells = {place: _spelt(cell) for place, cell in _filled(sheet)}
    for place, is_formula in formulas.items():
        if is_formula and (place not in cells or (is_stale and cells[place].strip(CURRENCIES + "%.0") == "")):
            raise BadTable(
                f"Cell {address(*place)} has a formula with no value yet. "
                "Open the file in a spreadsheet, save it, and try again."
            )
    return Table.of_cells({place: text for place, text in cells.items() if text})


def _spelt(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(truth):
            return written(truth)
        case int(number) | float(number):
            return _formatted(float(number), cell.number_format or "")
        case datetime() as moment:
            return written(days_of(moment), Kind.DATE)
        case date() as day:
            return day.isoformat()
        case time() as clock:
            return written((clock.hour * 3600 + clock.minute * 60 + clock.second) / 86400, Kind.TIME)
        case timedelta() as span:
            return written(span / timedelta(days=1), Kind.TIME)
    return str(cell.value) if cell.data_type == "e" else as_text_cell(visible(str(cell.value)))


def _formatted(number: float, code: str) -> str:
    """With all its digits, and with the percent or currency sign of its format."""
    code = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", code.partition(";")[0])
    if "%" in re.sub(r'"[^"]*"|\\.', "", code):
        return f"{number_text(number * 100)}%"
    currency = re.search(f"[{CURRENCIES}]", code)
    if not currency:
        return number_text(number)
    digits = number_text(abs(number))
    if ".00" in code and re.fullmatch(r"\d+(?:\.\d)?", digits):
        digits = f"{abs(number):.2f}"
    return f"{'-' * (number < 0)}{currency[0]}{digits}"
