from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import Progress as Bars

from progressive.backends.local.packages import why_no_local_model
from progressive.ranking.verifier.folder import BadVerifier, check_destination
from progressive.ranking.verifier.recipe import Recipe, check_labels
from tutor import data_folder
from tutor.cli import options, output
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from progressive.ranking.verifier.examples import Example

_USUAL = Recipe()


def train_verifier(
    file: Annotated[
        Path | None,
        typer.Argument(
            help='JSON Lines with a "question", an "answer" and "candidates" on each line. '
            "With no file, the school's own judged rounds."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, where the app looks for its verifier.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the file's first N lines.")
    ] = None,
    encoder: Annotated[
        str, typer.Option(metavar="NAME", help="The encoder to start from: a Hugging Face name or a folder.")
    ] = _USUAL.encoder,
    layers: Annotated[
        int, typer.Option(min=0, metavar="N", help="Keep the encoder's first N layers; 0 keeps all.")
    ] = _USUAL.layers,
    epochs: Annotated[
        int, typer.Option(min=1, metavar="N", help="Passes over the questions.")
    ] = _USUAL.epochs,
    programs: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most programs of one question in each pass.")
    ] = _USUAL.programs,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32, metavar="N", help="For the random draws.")
    ] = _USUAL.seed,
    json: options.Json = False,
) -> None:
    """Train the classifier with which the lever ranker tells right programs from wrong ones."""
    if limit and not file:
        raise typer.BadParameter("--limit counts a file's lines. Give a file, or leave it out.")
    if reason := why_no_local_model():
        raise typer.TyperException(f"{reason} The verifier is such a model, so it cannot be trained here.")
    out = out or data_folder.verifier()
    recipe = Recipe(encoder=encoder, layers=layers, epochs=epochs, programs=programs, seed=seed)
    try:
        check_destination(out)
        with output.progress_bars() as bars:
            examples = _from_file(file, limit, bars) if file else _from_school()
            check_labels(examples)

            from progressive.ranking.verifier.training import train

            manifest = train(examples, out, recipe, output.model_listener(bars).on_progress)
    except BadVerifier as error:
        raise typer.TyperException(str(error)) from error
    if json:
        output.print_json({"out": str(out), **asdict(manifest)})
        return
    print(f"Trained on {manifest.programs:,} programs for {manifest.questions:,} questions.")
    print("Loss in each pass:", ", ".join(f"{loss:.3f}" for loss in manifest.losses))
    if out == data_folder.verifier():
        print("Use it with --ranker lever, or choose that ranker under Settings or Compare.")
    else:
        print(f"Use it with: --ranker lever --verifier {out}")


def _from_file(file: Path, limit: int | None, bars: Bars) -> list["Example"]:
    from progressive.evaluation.rows import read_rows
    from progressive.ranking.verifier.labelling import labelled_by_key
    from progressive.running import run_program

    rows = [row for row in read_rows(file, limit) if row.candidates]
    if not rows:
        raise BadVerifier(f'{file} has no programs. Give each line a list of them, as "candidates".')
    examples = []
    for row in bars.track(rows, description="Running the programs"):
        for program in dict.fromkeys(row.candidates):
            execution = run_program(program, row.problem, recompute=False).execution
            examples += labelled_by_key(row.problem, program, execution)
    return examples


def _from_school() -> list["Example"]:
    open_site()

    from tutor.workspace.judged_programs import judged_programs

    if examples := list(judged_programs()):
        return examples
    raise BadVerifier(
        "No answer has been judged yet. Accept and reject some in the workspace, or give a file."
    )
