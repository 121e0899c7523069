"""The `progtutor` command. What is slow to load, such as Django, is imported by the commands that need it."""

import io
import sys

import typer

from progressive.backends.base import ModelUnavailable
from progressive.json_lines import BadFile
from tutor.cli import doctor, evaluate, execute, export_training, mark, reset_password, serve, solve

app = typer.Typer(
    help="A language model writes the method, and the computer does the maths exactly.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(solve.solve)
app.command()(execute.execute)
# An answer may start with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(mark.mark)
app.command()(evaluate.evaluate)
app.command()(export_training.export_training)
app.command()(reset_password.reset_password)
app.command()(doctor.doctor)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="progtutor", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except (BadFile, ModelUnavailable) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print("Error:", *message.split(), file=sys.stderr)
    sys.exit(status)
