"""A spreadsheet question on a sheet: its table from A1 on, and a place for its formula."""

import re

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from notebooks_app.formats.handout import xml_safe
from progressive.spreadsheets import Cell, Kind, Table
from progressive.spreadsheets.addresses import Area, Place
from progressive.spreadsheets.syntax import parse
from progressive.spreadsheets.table import CURRENCIES
from progressive.spreadsheets.tokens import Type, tokens_of

_NARROWEST, _WIDEST = 9, 40
# A range that is wider than this is taken for whole rows.
_FAR = 100


def write_table(book: Workbook, sheet: Worksheet, table: Table) -> None:
    codes = {code for row in table.cells for cell in row if (code := number_format(cell))}
    formats = {code: book.add_format({"num_format": code}) for code in codes}
    for y, row in enumerate(table.cells):
        for x, cell in enumerate(row):
            if cell.kind is Kind.TEXT:
                sheet.write_string(y, x, xml_safe(cell.text))
            elif cell.kind is Kind.ERROR:
                sheet.write_formula(y, x, f"={cell.text}", None, cell.text)
            elif cell.kind is not Kind.BLANK:
                sheet.write(y, x, cell.value, formats.get(number_format(cell)))
    for x in range(table.width):
        longest = max(len(row[x].text) for row in table.cells)
        sheet.set_column(x, x, min(max(longest + 2, _NARROWEST), _WIDEST))


def free_corner(table: Table, formula: str) -> Place:
    """To its right and below it is nothing that the formula reads, which would make it circular."""
    areas = parse(formula).areas()
    row = max((area.bottom + 2 for area in areas if area.right > _FAR and area.bottom < _FAR), default=0)
    column = max([table.width - 1, *(area.right for area in areas if area.right <= _FAR)]) + 2
    return row, column if table or areas else 0


def as_stored(formula: str) -> str:
    """A file marks the names that LET and LAMBDA give, and has no range with an open end, such as B2:B."""
    tokens = tokens_of(formula)
    names = {token.text for token in tokens if token.type is Type.NAME} - {"TRUE", "FALSE"}
    pieces = [
        f"_xlpm.{token.text}"
        if token.text.removesuffix("(") in names
        else str(Area.of(token.text))
        if token.type is Type.REFERENCE and re.search(r"\d:\D+$", token.text)
        else token.text
        for token in tokens
    ]
    return xml_safe("=" + "".join(pieces))


def number_format(cell: Cell) -> str:
    """Empty for the general format."""
    if cell.kind is Kind.DATE:
        return "yyyy-mm-dd hh:mm" if ":" in cell.text else "yyyy-mm-dd"
    if cell.kind is Kind.TIME:
        return "[h]:mm" + ":ss" * (cell.text.count(":") > 1)
    sign = next((sign for sign in cell.text if sign in f"{CURRENCIES}%"), "")
    if cell.kind is not Kind.NUMBER or not sign:
        return ""
    digits = f"0.{'0' * len(cell.text.rstrip('%').partition('.')[2])}".rstrip(".")
    return f"{digits}%" if sign == "%" else f'"{sign}"{digits}'
