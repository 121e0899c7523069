"""The `progtutor` command. What is slow to load, such as Django, is imported by the commands that need it."""

import io
import re
import sys

import typer

from progressive.backends.base import ModelUnavailable
from progressive.json_lines import BadFile
from tutor import data_folder
from tutor.cli import (
    adapters,
    backup,
    doctor,
    evaluate,
    execute,
    export,
    export_training,
    formula,
    import_questions,
    mark,
    reset_password,
    serve,
    solve,
    train,
    train_verifier,
    worker,
)

app = typer.Typer(
    help="A language model writes the method, and the computer does the maths exactly.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(worker.worker)
app.command()(solve.solve)
app.command()(execute.execute)
app.command()(mark.mark)
app.command()(formula.formula)
app.command()(evaluate.evaluate)
app.command("import")(import_questions.import_questions)
app.command()(export.export)
app.command()(export_training.export_training)
app.command()(train.train)
app.command()(adapters.adapters)
app.command()(train_verifier.train_verifier)
app.command()(reset_password.reset_password)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(doctor.doctor)


def main() -> None:
    data_folder.keep_private()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(
            app([*map(_argument, sys.argv[1:])] or ["--help"], prog_name="progtutor", standalone_mode=False)
        )
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except (BadFile, ModelUnavailable) as error:
        _fail(str(error), 1)


def _argument(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise typer.BadParameter("an argument is not valid text. Set the terminal to UTF-8.")
    # A space keeps maths that starts with a minus sign from being taken for an option.
    return f" {text}" if re.match(r"-(?!-|h$|[RH]\d*$)", text) else text


def _fail(message: str, status: int) -> None:
    print("Error:", *message.split(), file=sys.stderr)
    sys.exit(status)
