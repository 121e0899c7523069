from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from progressive.evaluation.likeness import has_placeholders
from progressive.json_lines import BadFile, Line, read_lines
from progressive.limits import FORMULA_CHARS
from progressive.problem import Problem
from progressive.program.extract import extract_program
from progressive.spreadsheets import BadTable, Spreadsheet, Table, read_table, read_table_file, tidy
from progressive.spreadsheets.reading import read_rows as table_of_rows
from progressive.spreadsheets.replies import extract_formula


@dataclass(frozen=True)
class Row:
    """`candidates` are recorded programs, which stand in for the model.

    `reference` is a row's formula as it was written. Its problem has it too, unless it holds placeholders.
    """

    problem: Problem
    candidates: tuple[str, ...] = ()
    reference: str = ""


def read_rows(path: Path, limit: int | None = None, skip: int = 0) -> list[Row]:
    """Reads them all before any is solved, so that a bad line does not end a long measurement halfway."""
    rows = [_row(line, path.parent) for line in islice(islice(read_lines(path), skip, None), limit)]
    if skip and not rows:
        raise BadFile(f"{path} has no questions after the first {skip}. Skip fewer.")
    if not rows:
        raise BadFile(
            f'{path} has no questions. Each line needs a "question" and an "answer" or a "formula".'
        )
    return rows


def _row(line: Line, folder: Path) -> Row:
    candidates = line.fields.get("candidates") or []
    if not (isinstance(candidates, list) and all(isinstance(program, str) for program in candidates)):
        raise BadFile(f'{line.where}: "candidates" must be a list of programs, each as text.')
    if line.fields.get("formula") is not None or line.fields.get("table") is not None:
        return _formula_row(line, folder, candidates)
    # GSM8K's own files give the working, then "#### 72".
    question, key = line.text("question"), line.text("answer").rpartition("####")[2]
    if not key.strip():
        raise BadFile(f"{line.where} has an empty answer. Add one or delete the line.")
    try:
        return Row(Problem.from_text(question, key), tuple(map(_program, candidates)))
    except ValueError as error:
        raise BadFile(f"{line.where}: {error}") from error


def _formula_row(line: Line, folder: Path, candidates: list[str]) -> Row:
    has_key = line.fields.get("formula") is None and line.fields.get("answer") is not None
    key, reference = (line.text("answer"), "") if has_key else ("", line.text("formula").strip())
    if not (key.strip() or reference) or len(reference) > FORMULA_CHARS:
        raise BadFile(f"{line.where} needs a formula of 1 to {FORMULA_CHARS:,} characters, or an answer.")
    question = line.text("question")
    try:
        table = _table(line.fields.get("table") or "", folder)
        sheet = Spreadsheet(table, "" if has_placeholders(reference) else tidy(reference))
        formulas = tuple(extract_formula(one) or one for one in candidates)
        return Row(Problem.from_text(question, key, sheet), formulas, reference)
    except ValueError as error:
        raise BadFile(f"{line.where}: {error}") from error


def _table(given: object, folder: Path) -> Table:
    """From text, rows, or the name of a file."""
    if isinstance(given, str):
        if "\n" in given or not given.lower().endswith((".csv", ".tsv", ".xlsx")):
            return read_table(given)
        try:
            return read_table_file((folder / given).read_bytes())
        except OSError as error:
            raise BadTable(f"Cannot read the table {given}: {error.strerror}.") from error
    if isinstance(given, list) and all(isinstance(row, dict) for row in given):
        headings = list({name: None for row in given for name in row})
        given = [headings, *([row.get(name) for name in headings] for row in given)]
    if not (isinstance(given, list) and all(isinstance(row, list) for row in given)) or any(
        isinstance(cell, list | dict) for row in given for cell in row
    ):
        raise BadTable('"table" must be a list of rows, CSV text, or the name of a CSV or XLSX file.')
    return table_of_rows([["" if cell is None else str(cell) for cell in row] for row in given])


def _program(candidate: str) -> str:
    """A model's whole reply may have been recorded."""
    return (extract_program(candidate) if "```" in candidate else None) or candidate
