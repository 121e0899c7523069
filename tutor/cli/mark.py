from pathlib import Path
from typing import Annotated

import typer

from progressive import marking
from progressive.json_lines import read_lines
from progressive.marking import Form, MarkingSettings, with_asked_rounding
from tutor.cli import options, output


def mark(
    expected: Annotated[str | None, typer.Argument(help="The key.", show_default=False)] = None,
    given: Annotated[str | None, typer.Argument(help="The answer to mark.", show_default=False)] = None,
    cases: Annotated[
        Path | None,
        typer.Option(metavar="FILE.jsonl", help='"expected", "given" and perhaps "question" on each line.'),
    ] = None,
    question: Annotated[
        str, typer.Option(help="The question's text, for the rounding that it asks for.")
    ] = "",
    decimal_places: Annotated[int | None, typer.Option(help="Answers are rounded to this many.")] = None,
    significant_figures: Annotated[int | None, typer.Option(help="Answers are rounded to this many.")] = None,
    tolerance: Annotated[str, typer.Option(help="Such as 0.01, 2% or '3 s.f.'")] = "",
    unit: Annotated[str, typer.Option(help="The unit that the answer must have.")] = "",
    form: Annotated[Form | None, typer.Option(help="The form that the answer must have.")] = None,
    accept: Annotated[
        list[str] | None, typer.Option(help="Another accepted answer. May be repeated.")
    ] = None,
    decimal_comma: Annotated[bool, typer.Option("--decimal-comma", help="3,5 is three and a half.")] = False,
    json: options.Json = False,
) -> None:
    """Mark a typed answer against a key."""
    settings = MarkingSettings(
        decimal_places, significant_figures, tolerance, unit, form, tuple(accept or ()), decimal_comma
    )
    if problems := marking.check_settings(settings):
        raise typer.BadParameter(" ".join(problems.values()))
    if cases and expected is None:
        rows = [
            (line.text("expected"), line.text("given"), str(line.fields.get("question") or question))
            for line in read_lines(cases)
        ]
    elif not cases and expected is not None and given is not None:
        rows = [(expected, given, question)]
    else:
        raise typer.BadParameter("give either a key and an answer, or --cases.")
    with output.progress_bars() as bars:
        for key, answer, text in bars.track(rows, description="Marking"):
            result = marking.mark(key, answer, with_asked_rounding(settings, text), question=text)
            if json:
                output.print_json({"verdict": result.verdict.value, "reason": result.reason})
            else:
                print(": ".join(filter(None, [result.verdict.value, result.reason])))
