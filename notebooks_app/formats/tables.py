"""Rows as a CSV or XLSX file in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from notebooks_app.refusal import Refusal

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# Apostrophes before the sign count too, so that `unguarded` can tell the guard from the writer's own.
_LIKE_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
# A true 20! looks like a number that a spreadsheet cut to 15 digits, which an import would not trust.
LOOKS_CUT = re.compile(r"-?[1-9]\d{11}(?!000)\d{3}0+")
_CELL_CHARS = 32_767
_NARROWEST, _WIDEST = 8, 60


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles all but ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """A cell of `csv_bytes` as it was given."""
    guarded = cell.startswith("'") and (_LIKE_FORMULA.match(cell) or LOOKS_CUT.fullmatch(cell, 1))
    return cell[1:] if guarded else cell


def xlsx_bytes(sheets: Mapping[str, Rows]) -> bytes:
    """A sheet for each name, whose first row is its header. A string is always a text cell."""
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        for name, rows in sheets.items():
            _fill(book, _add_sheet(book, name), list(rows))
    return file.getvalue()


def _guarded(cell: str) -> str:
    like_formula = _LIKE_FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)
    return f"'{cell}" if like_formula or LOOKS_CUT.fullmatch(cell) else cell


def _add_sheet(book: Workbook, name: str) -> Worksheet:
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:31].strip("' ")
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    return book.add_worksheet(None if allowed.lower() in taken else allowed or None)


def _fill(book: Workbook, sheet: Worksheet, rows: list[Sequence[Cell]]) -> None:
    header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F5", "num_format": "@"})
    # The text format also keeps 3/4 from becoming a date when the cell is edited.
    text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    number = book.add_format({"valign": "top"})
    widths: dict[int, int] = {}
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            style = text if row else header
            widths[column] = max(widths.get(column, _NARROWEST), len(str(cell)) + 2)
            if not isinstance(cell, str):
                sheet.write(row, column, cell, number if row else header)
            elif len(cell) > _CELL_CHARS:
                raise Refusal(
                    _("Row %(row)s has more than the %(limit)s characters that fit in a cell. Use CSV.")
                    % {"row": row + 1, "limit": f"{_CELL_CHARS:,}"}
                )
            elif cell:
                sheet.write_string(row, column, cell, style)
            else:
                sheet.write_blank(row, column, None, style)
    for column, width in widths.items():
        sheet.set_column(column, column, min(width, _WIDEST))
    sheet.freeze_panes(1, 0)
