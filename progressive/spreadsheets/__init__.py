"""Spreadsheet formulas: tables, evaluation and marking. `docs/formulas.md` gives the rules."""

from progressive.spreadsheets.evaluating import check_reference, evaluate_formula, mark_formula
from progressive.spreadsheets.reading import read_table, read_table_file
from progressive.spreadsheets.syntax import tidy
from progressive.spreadsheets.table import BadTable, Cell, Spreadsheet, Table
from progressive.spreadsheets.values import Kind
from progressive.spreadsheets.verdicts import Evaluation

__all__ = [
    "BadTable",
    "Cell",
    "Evaluation",
    "Kind",
    "Spreadsheet",
    "Table",
    "check_reference",
    "evaluate_formula",
    "mark_formula",
    "read_table",
    "read_table_file",
    "tidy",
]
