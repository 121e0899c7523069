import gc
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from progressive.limits import UPLOAD_BYTES
from tutor.cli import options, output
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from notebooks_app.actions.imports import Plan


def import_questions(
    file: Annotated[
        Path, typer.Argument(help="Word, Excel, ODS, CSV, text, Moodle XML, GIFT, JSON Lines or an archive.")
    ],
    notebook: Annotated[
        str, typer.Option(metavar="NAME", help="It is made if need be. The default is the file's name.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be imported, and store nothing.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Import a file's questions into a notebook of the administrators. Those already there are skipped."""
    try:
        with file.open("rb") as stream:
            data = stream.read(UPLOAD_BYTES + 1)
    except OSError as error:
        raise typer.TyperException(f"Cannot read {file}: {error.strerror}.") from error
    # A long file makes very many objects and next to no garbage, so looking for some only costs time.
    gc.set_threshold(200_000)
    open_site()
    from notebooks_app.actions.imports import NAME_CHARS
    from notebooks_app.formats.source import Source
    from notebooks_app.refusal import Refusal
    from tutor.importing import files

    if len(notebook) > NAME_CHARS:
        raise typer.TyperException(f"A notebook's name can have up to {NAME_CHARS} characters.")
    try:
        with output.progress_bars() as bars:
            task = bars.add_task("Reading", total=None)
            read = files.read(Source(file.name, data))
            name, notes = notebook.strip() or read.name, list(read.reading.notes)
            bars.update(task, description="Importing")
            if dry_run or not (read.reading.items or read.is_archive):
                plan = files.plan(read, name, None)
            else:
                imported = files.bring_in(read, name, None)
                plan, name, notes = imported.plan, imported.notebook.name, [*notes, *imported.notes]
    except Refusal as refusal:
        raise typer.TyperException(str(refusal)) from refusal
    for note in notes:
        output.note(f"Note: {note}")
    if json:
        _print_json(plan)
    else:
        _describe(plan, name, dry_run=dry_run)
    if not (read.reading.items or read.is_archive):
        raise typer.TyperException(f"No questions were found in {file}, so nothing was imported.")


def _print_json(plan: "Plan") -> None:
    from notebooks_app.formats.keys import respell

    questions = [
        {
            "question": item.draft.whole_text,
            "answer": respell(item.draft.key, comma=False) if plan.decimal_comma else item.draft.key,
        }
        for item in plan.items
    ]
    skipped = [asdict(each) for each in (*plan.skipped, *plan.flags, *plan.already_there)]
    output.print_json({"questions": questions, "skipped": skipped})


def _describe(plan: "Plan", name: str, *, dry_run: bool) -> None:
    from notebooks_app.formats.reading import excerpt

    for item in plan.items if dry_run else ():
        key = item.draft.key or ("checked by hand" if item.draft.by_hand else "no key")
        print(f"{item.where}: {excerpt(item.draft.whole_text)} -> {key}")
    for label, found in (("Skipped", plan.skipped), ("Check", plan.flags)):
        for each in found:
            print(f"{label}: {each.where}: {each.reason}")
    counts = {
        "given a missing key": len(plan.keys),
        "already there": len(plan.already_there),
        "skipped": len(plan.skipped),
        "to check": sum(bool(item.warnings) for item in plan.items),
    }
    count = f"{len(plan.new):,} question{'' if len(plan.new) == 1 else 's'}"
    others = "".join(f"; {number:,} {label}" for label, number in counts.items() if number)
    print(f'{"Would import" if dry_run else "Imported"} {count} into "{name}"{others}.')
