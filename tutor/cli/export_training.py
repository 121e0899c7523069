import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tutor.cli.site import open_site


class Format(StrEnum):
    FAILURES = "failures"


class Split(StrEnum):
    ALL = "all"


def export_training(
    format: Annotated[Format, typer.Option(help="`failures` is the whole failure queue.")],
    split: Annotated[Split, typer.Option(help="Which questions to take.")] = Split.ALL,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Changes nothing: the output is always JSON Lines.")
    ] = False,
) -> None:
    """Write training data as JSON Lines."""
    open_site()

    from tutor.finetuning.export import failure_lines
    from tutor.finetuning.selectors.failures import all_failures

    lines = failure_lines(all_failures())
    if out is None:
        sys.stdout.writelines(lines)
        return
    try:
        with out.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)
    except OSError as error:
        raise typer.TyperException(f"Cannot write {out}: {error.strerror}.") from error
