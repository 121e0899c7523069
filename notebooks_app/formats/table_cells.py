"""A spreadsheet question's whole table as the text of one cell, in a file with a row for each question."""

import csv
import io

from progressive.spreadsheets import BadTable, Table

_EMPTY = "(empty)"


def table_as_cell(table: Table | None) -> str:
    """Every cell is in quotation marks, so that a reader which trims the text loses nothing."""
    if table is None:
        return ""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(table.rows)
    return text.getvalue().strip() or _EMPTY


def table_from_cell(text: str) -> Table | None:
    """Raises `BadTable`."""
    if not text:
        return None
    try:
        return Table() if text == _EMPTY else Table.of(csv.reader(io.StringIO(text)))
    except csv.Error:
        raise BadTable("It is not rows of cells with commas between them.") from None
