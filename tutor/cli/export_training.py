import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from progressive.training.split import Split
from tutor import private_files
from tutor.cli import output
from tutor.cli.site import open_site


class Format(StrEnum):
    FAILURES = "failures"
    SFT = "sft"
    DPO = "dpo"
    KTO = "kto"


def export_training(
    format: Annotated[
        Format, typer.Option(help="`failures` is the whole queue. The others hold what has been corrected.")
    ],
    split: Annotated[Split, typer.Option(help="Which questions to take.")] = Split.ALL,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    card: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the data card here, as Markdown.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Changes nothing: the output is always JSON Lines.")
    ] = False,
) -> None:
    """Write training data as JSON Lines."""
    if out and card and out.resolve() == card.resolve():
        raise typer.TyperException("--out and --card name the same file. Give each its own.")
    open_site()

    from tutor.finetuning import export
    from tutor.finetuning.card import card_of

    if card:
        _write(card, [card_of(split).as_markdown()])
    lines = export.lines(format.value, split)
    if out is None:
        sys.stdout.writelines(lines)
        return
    with output.progress_bars() as bars:
        count = _write(out, bars.track(lines, description="Exporting"))
    output.note(f"Wrote {count:,} {'row' if count == 1 else 'rows'} to {out}.")


def _write(path: Path, texts: Iterable[str]) -> int:
    try:
        with open(path, "w", encoding="utf-8", newline="\n", opener=private_files.opener) as file:
            return sum(file.write(text) > 0 for text in texts)
    except OSError as error:
        raise typer.TyperException(f"Cannot write {path}: {error.strerror}.") from error
