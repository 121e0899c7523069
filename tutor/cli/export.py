from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tutor import private_files
from tutor.cli.options import Json
from tutor.cli.output import note, print_json, progress_bars
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from notebooks_app.models import Notebook
    from tutor.accounts.models import User

_FORMATS = (
    "docx, docx-key, docx-solutions, moodle, xlsx, csv, workbook, jupyter or archive; or worksheet, key or "
    "solutions, as HTML to print"
)
_MOST_LISTED = 20


def export(
    notebook: Annotated[
        str, typer.Argument(help="Its name, or the number in its address. Not needed if there is only one.")
    ] = "",
    format: Annotated[
        str, typer.Option(metavar="NAME", help=f"{_FORMATS}. Default: by the name of --out, or else archive.")
    ] = "",
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Replaced if it exists. Default: a new file in this folder."),
    ] = None,
    questions: Annotated[str, typer.Option(metavar="NUMBERS", help="Such as 1-5,8. Default: all.")] = "",
    tag: Annotated[str, typer.Option(metavar="NAME", help="Only the questions with this tag.")] = "",
    verified: Annotated[
        bool, typer.Option("--verified", help="Only those with a verified solution.")
    ] = False,
    title: Annotated[str, typer.Option(help="Default: the notebook's name.")] = "",
    space: Annotated[str, typer.Option(help="Working space: none, small, medium or large.")] = "medium",
    copies: Annotated[
        int, typer.Option(min=1, max=200, help="Printed copies, each with its own numbers.")
    ] = 1,
    numbers_set: Annotated[
        int, typer.Option("--set", min=1, help="The same set gives the same numbers.")
    ] = 1,
    private: Annotated[
        bool,
        typer.Option(
            "--private", help="Add the owner's notes and chat, and deleted questions, to an archive."
        ),
    ] = False,
    json: Json = False,
) -> None:
    """Write a notebook as a worksheet, a Word, Moodle, spreadsheet or Jupyter file, or an archive."""
    open_site()

    from notebooks_app.formats.handout import Space
    from notebooks_app.refusal import Refusal
    from tutor.exporting.choice import Choice, choose, summary_of
    from tutor.exporting.files import ARCHIVE, SUFFIXES, Order, write_file
    from tutor.pages.downloads import file_name

    found = _notebook(notebook.strip())
    format = _format(format.lower(), out, SUFFIXES)
    if space not in set(Space):
        raise typer.BadParameter("--space is none, small, medium or large.")
    if private and format != ARCHIVE:
        raise typer.BadParameter("--private is for an archive. No other file holds notes.")
    order = Order(found, Choice(questions, tag, verified), title, Space(space), copies, numbers_set, private)
    try:
        summary = summary_of(choose(found, order.choice))
        with progress_bars() as bars:
            bars.add_task("Exporting", total=None)
            file = write_file(_author(found), order, format)
    except Refusal as refusal:
        raise typer.TyperException(str(refusal)) from None
    path = out if out and not out.is_dir() else (out or Path()) / file_name(file.title, file.suffix)
    _write(path, file.data, replace=path == out)
    if json:
        counts = {"questions": summary.parts, "unverified": summary.unverified}
        print_json({"file": str(path), "format": format, **counts})
        return
    print(f"Wrote {path}. Questions and parts: {summary.parts}. Not verified: {summary.unverified}.")
    if file.leaves_out:
        note(file.leaves_out)
    if format == "docx":
        note("Write them with --format docx-key and --format docx-solutions.")
    elif format == ARCHIVE and not private:
        note("Leaves out private notes and chat, and deleted questions. To keep them, add --private.")


def _notebook(wanted: str) -> "Notebook":
    from notebooks_app.models import Notebook

    every = list(Notebook.objects.filter(deleted=None).select_related("owner"))
    if not every:
        raise typer.TyperException("There is no notebook yet. Bring questions in with `progtutor import`.")
    tests: list[Callable[[Notebook], bool]] = [
        lambda each: wanted in {"", each.name},
        lambda each: each.name.casefold() == wanted.casefold(),
        lambda each: str(each.pk) == wanted.removeprefix("#"),
    ]
    matching = next(filter(None, (list(filter(test, every)) for test in tests)), [])
    if len(matching) == 1:
        return matching[0]
    listed = ", ".join(
        f"{each.pk} “{each}”" + (f" ({each.owner})" if each.owner else "")
        for each in (matching or every)[:_MOST_LISTED]
    )
    problem = "There are several notebooks" if matching else f"There is no notebook “{wanted}”"
    raise typer.TyperException(f"{problem}. Give the name or the number of one of these: {listed}.")


def _author(notebook: "Notebook") -> "User | None":
    """Whose notes a private archive holds."""
    from tutor.accounts.models import User

    return notebook.owner or User.objects.filter(is_administrator=True).order_by("pk").first()


def _format(name: str, out: Path | None, suffixes: dict[str, str]) -> str:
    if not name and (out is None or out.is_dir()):
        return "archive"
    ending = out.suffix.lower() if out else ""
    name = name or next((each for each, suffix in suffixes.items() if ending and suffix.endswith(ending)), "")
    if name not in suffixes:
        raise typer.BadParameter(f"give --format as {_FORMATS}.")
    return name


def _write(path: Path, data: bytes, *, replace: bool) -> None:
    try:
        with open(path, "wb" if replace else "xb", opener=private_files.opener) as file:
            file.write(data)
    except FileExistsError:
        raise typer.TyperException(f"{path} exists already. To replace it, give its name as --out.") from None
    except OSError as error:
        raise typer.TyperException(f"Cannot write {path}: {error.strerror}.") from error
