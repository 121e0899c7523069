"""Tables and formulas, for every template."""

from dataclasses import dataclass
from functools import lru_cache

from django import template

from progressive.limits import TABLE_ROWS
from progressive.sheet_questions import is_formula
from progressive.spreadsheets import Cell, Table, evaluate_formula

register = template.Library()

_LAST_ROWS = 2


@dataclass(frozen=True)
class Row:
    """`left_out` counts the rows just above it that are not shown."""

    number: int
    cells: tuple[Cell, ...]
    left_out: int = 0


@register.inclusion_tag("pages/grid.html")
def grid(table: Table | None, formula: str = "", rows: int = TABLE_ROWS) -> dict[str, object]:
    """The cells that `formula` reads are marked. A table of more than `rows` is shown without its middle."""
    if not table:
        return {}
    left_out = max(0, table.height - rows)
    resumes = table.height - _LAST_ROWS + 1
    shown = [
        Row(number, cells, left_out if number == resumes else 0)
        for number, cells in enumerate(table.cells, 1)
        if not resumes - left_out <= number < resumes
    ]
    read = _cells_read(formula, table.rows) if formula and is_formula(formula) else frozenset()
    return {"letters": table.letters, "rows": shown, "read": read}


@lru_cache(maxsize=64)
def _cells_read(formula: str, rows: tuple[tuple[str, ...], ...]) -> frozenset[str]:
    """Kept, since a page shows the same formulas each time that it is fetched again."""
    return evaluate_formula(formula, Table(rows)).cells


@register.inclusion_tag("pages/formula_reading.html")
def formula_reading(typed: str, table: Table) -> dict[str, object]:
    """How a formula is read and what it gives, as a spreadsheet would show. It tells nothing of any key."""
    return {"typed": typed, "evaluation": evaluate_formula(typed, table)}
