"""Spreadsheet formulas: tables, evaluation and marking. `docs/formulas.md` gives the rules."""

from progressive.spreadsheets.reading import read_table, read_table_file
from progressive.spreadsheets.table import BadTable, Cell, Spreadsheet, Table
from progressive.spreadsheets.values import Kind

__all__ = ["BadTable", "Cell", "Kind", "Spreadsheet", "Table", "read_table", "read_table_file"]
