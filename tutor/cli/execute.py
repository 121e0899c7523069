from pathlib import Path
from typing import Annotated

import typer

import progressive
from progressive.json_lines import read_lines, read_text
from progressive.program.execution import Execution
from tutor.cli import options, output


def execute(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.js]", show_default=False)] = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help='A "program" on each line.')
    ] = None,
    json: options.Json = False,
) -> None:
    """Run JavaScript with exact arithmetic, and show its steps."""
    if cases and not file:
        programs = [line.text("program") for line in read_lines(cases)]
        with output.progress_bars() as bars:
            for program in bars.track(programs, description="Running"):
                _show_case(progressive.execute(program), json)
    elif file and not cases:
        _show(progressive.execute(read_text(file)), json)
    else:
        raise typer.BadParameter("give either a program's file or --cases.")


def _show(execution: Execution, json: bool) -> None:
    if json:
        output.print_json(_as_json(execution))
    else:
        output.print_steps(execution.steps)
        if execution.answer:
            print(f"Answer: {output.value_text(execution.answer)}")
    if execution.error:
        raise typer.TyperException(str(execution.error))


def _show_case(execution: Execution, json: bool) -> None:
    if json:
        output.print_json(_as_json(execution))
    else:
        print(output.value_text(execution.answer) if execution.answer else f"Error: {execution.error}")


def _as_json(execution: Execution) -> dict[str, object]:
    return {
        "answer": execution.answer.text if execution.answer else None,
        "exact": execution.answer.exact if execution.answer else None,
        "error": str(execution.error) if execution.error else None,
        "steps": [
            {
                "line": step.line,
                "code": step.code,
                "words": step.words,
                "name": step.name or None,
                "value": step.value.text if step.value else None,
                "exact": step.value.exact if step.value else None,
            }
            for step in execution.steps
        ],
    }
