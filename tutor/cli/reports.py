"""How `evaluate` prints its figures."""

from dataclasses import asdict
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table

from notebooks_app.formats.tables import Cell, csv_bytes
from progressive.evaluation.likeness import FormulaReport
from progressive.evaluation.outcome import Judging, Outcome
from progressive.evaluation.report import Difference, Interval, Report, difference, formula_report, summarise
from progressive.evaluation.rows import Row
from tutor import private_files
from tutor.cli import output


def show(results: dict[str, list[Outcome]], *, as_json: bool) -> None:
    """Each set-up after the first is also compared with the first."""
    reports = {name: summarise(outcomes) for name, outcomes in results.items()}
    formulas = {name: formula_report(outcomes) for name, outcomes in results.items()}
    first, *others = results
    differences = {name: difference(results[name], results[first]) for name in others}
    for notice in {outcome.notice for outcomes in results.values() for outcome in outcomes} - {""}:
        output.note(notice)
    if unmarked := sum(report.unmarked for report in reports.values()):
        output.note(
            f"{unmarked} could not be marked, which counts as wrong. A key may be rounded or unreadable."
        )
    if (likeness := formulas[first]) and (left := likeness.formulas - likeness.executed):
        output.note(
            f"{left} of the reference formulas cannot be run: they hold a placeholder, lack a table or give "
            "an error. For those, only an exact match counts as correct."
        )
    if as_json:
        for name, report in reports.items():
            against = {"difference": asdict(differences[name])} if name in differences else {}
            written = asdict(likeness) if (likeness := formulas[name]) else {}
            output.print_json(asdict(report) | written | {"setup": name} | against)
        return
    if reports[first].judge is Judging.KEY:
        print("The key judged, and wrong answers were tried again. This is not the accuracy without a key.")
    if others:
        _print_table(reports, formulas, differences)
    else:
        report = reports[first]
        print(f"{report.correct} of {report.total} correct ({report.accuracy:.1%}) in {report.seconds:.1f} s")
        for label, value in (_formula_details(formulas[first]) | _details(report)).items():
            if value:
                print(f"{label}: {value}")


def write_questions(path: Path, rows: list[Row], results: dict[str, list[Outcome]], *, first: int) -> None:
    """A line for each question under each set-up. `first` is the first row's number in its file."""
    lines: list[dict[str, Cell]] = [
        {
            "number": first + index,
            "question": row.problem.text,
            "key": row.reference or row.problem.key,
            "setup": name,
            **_cells(outcomes[index]),
        }
        for index, row in enumerate(rows)
        for name, outcomes in results.items()
    ]
    try:
        with open(path, "wb", opener=private_files.opener) as file:
            file.write(csv_bytes([list(lines[0]), *(list(line.values()) for line in lines)]))
    except OSError as error:
        raise typer.TyperException(
            f"Cannot write {path}: {error.strerror}. The results are kept: run this again with another --csv."
        ) from error


def _cells(outcome: Outcome) -> dict[str, Cell]:
    return {
        "judge": outcome.judging.value,
        "answer": outcome.answer,
        "result": "right" if outcome.correct else "unmarked" if outcome.unmarked else "wrong",
        "rounds": len(outcome.by_round),
        "failures": " ".join(outcome.failures),
        # With no judge only a run that failed has a ProG.
        "prog": None if outcome.judging is Judging.NONE else outcome.prog,
        "vprog": outcome.vprog,
        "prompt_tokens": outcome.cost.prompt_tokens,
        "reply_tokens": outcome.cost.reply_tokens,
        "seconds": round(outcome.cost.seconds, 3),
    }


def _print_table(
    reports: dict[str, Report], formulas: dict[str, FormulaReport | None], differences: dict[str, Difference]
) -> None:
    columns = [
        {
            "Correct": f"{report.correct} of {report.total} ({report.accuracy:.1%})",
            f"Against {next(iter(reports))}": _gain(differences.get(name)),
            **_formula_details(formulas[name]),
            **_details(report),
            "Seconds": f"{report.seconds:.1f}",
        }
        for name, report in reports.items()
    ]
    table = Table("", *reports, show_lines=True)
    for label in columns[0]:
        if any(cells := [column[label] for column in columns]):
            table.add_row(label, *cells)
    Console(markup=False, highlight=False).print(table)


def _details(report: Report) -> dict[str, str]:
    rounds = len(report.by_round) > 1
    tokens = report.prompt_tokens and f"{report.prompt_tokens:,} read, {report.reply_tokens or 0:,} written"
    return {
        "95% interval": _span(report.interval),
        "Any program right": str(report.oracle) if report.programs > report.total else "",
        "After each round": ", ".join(f"{share:.1%}" for share in report.by_round) if rounds else "",
        "Later rounds": f"{report.repaired} repaired, {report.spoilt} spoilt" if rounds else "",
        "Mean ProG": _score(report.mean_prog, report.prog_interval),
        "Mean vProG": _score(report.mean_vprog, report.vprog_interval),
        "Failures": ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in report.failures.items()),
        "Tokens": tokens or "",
    }


def _formula_details(report: FormulaReport | None) -> dict[str, str]:
    accuracy = report.execution_accuracy if report else None
    return {
        "Right by execution": f"{accuracy:.1%} of {report.executed}"
        if report and accuracy is not None
        else "",
        "Exact match": f"{report.exact_match:.1%}" if report else "",
        "Mean edit distance": f"{report.edit_distance:.2f} tokens" if report else "",
        "Malformed": f"{report.malformed:.1%}" if report else "",
    }


def _score(mean: float | None, interval: Interval | None) -> str:
    return "" if mean is None or interval is None else f"{mean:.3f} ({interval[0]:.3f} to {interval[1]:.3f})"


def _gain(change: Difference | None) -> str:
    if change is None:
        return ""
    low, high = change.interval
    return f"{100 * change.accuracy:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"


def _span(interval: Interval) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
