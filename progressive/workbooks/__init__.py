"""A solution of plain arithmetic as a column of cells: its givens, then a formula for each step."""

from progressive.workbooks.column import FIRST_ROW, Cell, Column, Loss, column_of
from progressive.workbooks.terms import NotPlain

__all__ = ["FIRST_ROW", "Cell", "Column", "Loss", "NotPlain", "column_of"]
