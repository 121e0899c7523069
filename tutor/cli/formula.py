from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from progressive.limits import UPLOAD_BYTES
from progressive.loop import DEFAULT_H, DEFAULT_R, Rules
from progressive.setups import QUICK, THOROUGH
from tutor.cli import options, output
from tutor.cli.solve import solve_and_report

if TYPE_CHECKING:
    from progressive.spreadsheets import Spreadsheet, Table


def formula(
    question: Annotated[str | None, typer.Argument(metavar="[QUESTION]", show_default=False)] = None,
    evaluate: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="Only evaluate this formula. No model is asked.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV or XLSX file, whose first row is row 1.")
    ] = None,
    expect: Annotated[
        str, typer.Option(metavar="KEY", help="A reference formula, with its =, or the result. It judges.")
    ] = "",
    decimal_comma: Annotated[
        bool | None, typer.Option("--decimal-comma/--decimal-point", help="How a CSV file writes 1.234.")
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How a CSV file writes 01/02/2024.")
    ] = None,
    max_r: options.MaxR = DEFAULT_R,
    max_h: options.MaxH = DEFAULT_H,
    thorough: options.Thorough = False,
    feedback: options.Feedback = None,
    samples: options.Samples = None,
    ranker: options.Ranker = None,
    verifier: options.Verifier = None,
    json: options.Json = False,
) -> None:
    """Have the model write a spreadsheet formula for a question, or evaluate a formula of your own."""
    from progressive.problem import Problem
    from progressive.spreadsheets import Spreadsheet, Table, check_reference, tidy

    if (question is None) == (evaluate is None):
        raise typer.BadParameter("give either a question or --evaluate with a formula.")
    expect = expect.strip()
    reference, key = (tidy(expect), "") if expect.startswith("=") else ("", expect)
    sheet = Spreadsheet(_read(table, decimal_comma, day_first) if table else Table(), reference)
    if fault := check_reference(sheet):
        raise typer.TyperException(f"The reference formula cannot judge. {fault}")
    if question is None:
        _evaluate(evaluate or "", sheet, key, json)
        return
    try:
        problem = Problem.from_text(question, key, sheet)
        setup = (THOROUGH if thorough else QUICK).adjusted(feedback, samples, ranker)
        rules = options.rules_for(setup, Rules(max_r, max_h), verifier)
    except ValueError as error:
        raise typer.TyperException(str(error)) from error
    solve_and_report(problem, rules, json)


def _read(path: Path, decimal_comma: bool | None, day_first: bool | None) -> "Table":
    from progressive.spreadsheets import BadTable, read_table_file

    try:
        with path.open("rb") as file:
            data = file.read(UPLOAD_BYTES + 1)
        return read_table_file(data, decimal_comma=decimal_comma, day_first=day_first)
    except OSError as error:
        raise typer.TyperException(f"Cannot read {path}: {error.strerror}.") from error
    except BadTable as error:
        raise typer.TyperException(f"{path}: {error}") from error


def _evaluate(formula: str, sheet: "Spreadsheet", key: str, json: bool) -> None:
    from progressive.spreadsheets import evaluate_formula, mark_formula
    from progressive.spreadsheets.values import EMPTY_TEXT

    evaluation = evaluate_formula(formula, sheet.table)
    answer, error = evaluation.execution.answer, evaluation.execution.error
    mark = mark_formula(formula, sheet, key=key) if key or sheet.reference else None
    for finding in evaluation.execution.findings:
        output.note(f"Warning: {finding.message}")
    if json:
        value = answer and ("" if answer.text == EMPTY_TEXT else answer.text)
        verdict = {"verdict": mark.verdict.value, "reason": mark.reason} if mark else {}
        output.print_json({"value": value, "error": error and error.message} | verdict)
    else:
        output.print_steps(evaluation.execution.steps)
        if answer:
            print(f"{evaluation.formula} gives {output.value_text(answer)}")
        if answer and mark:
            print(mark.reason)
    if error:
        raise typer.TyperException(error.message)
