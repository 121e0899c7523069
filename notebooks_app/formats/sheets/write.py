"""Questions as a table with a row for each question or part. Every cell is text."""

from collections.abc import Callable

from notebooks_app.formats.handout import Entry, Handout
from notebooks_app.formats.prose import solution_markdown
from notebooks_app.formats.table_cells import table_as_cell
from notebooks_app.formats.tables import csv_bytes, xlsx_bytes

# The reader knows the columns by these names, so they are not translated.
_COLUMNS: dict[str, Callable[[Entry], object]] = {
    "Number": lambda entry: entry.number,
    "Part": lambda entry: entry.draft.part,
    "Opening": lambda entry: entry.draft.stem,
    "Question": lambda entry: entry.draft.text,
    "Answer": lambda entry: entry.draft.key,
    "Tags": lambda entry: ", ".join(entry.draft.tags),
    "Other answers": lambda entry: "\n".join(entry.draft.marking.other_answers),
    "Tolerance": lambda entry: entry.draft.marking.tolerance,
    "Unit": lambda entry: entry.draft.marking.required_unit,
    "Decimal places": lambda entry: entry.draft.marking.decimal_places,
    "Significant figures": lambda entry: entry.draft.marking.significant_figures,
    "Form": lambda entry: entry.draft.marking.required_form,
    "Round as asked": lambda entry: "yes" if entry.draft.rounding_from_text else "no",
    "By hand": lambda entry: "yes" if entry.draft.by_hand else "no",
}


def write_csv(handout: Handout) -> bytes:
    return csv_bytes(_rows(handout))


def write_xlsx(handout: Handout) -> bytes:
    return xlsx_bytes({handout.title: _rows(handout)})


def _rows(handout: Handout) -> list[list[str]]:
    columns = dict(_COLUMNS)
    if any(entry.draft.table is not None for entry in handout.entries):
        columns["Spreadsheet table"] = lambda entry: table_as_cell(entry.draft.table)
    rows = [[*columns, "Solution", "Hints"]]
    for entry in handout.entries:
        cells = [cell(entry) for cell in columns.values()]
        solution = solution_markdown(entry.solution) if entry.solution else ""
        hints = "\n".join(entry.solution.hints) if entry.solution else ""
        rows.append([*("" if cell is None else str(cell) for cell in cells), solution, hints])
    return rows
