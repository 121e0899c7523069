"""Reads and imports any file, for the page and the command alike. An archive brings its history with it."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from notebooks_app.actions.imports import NAME_CHARS, Plan, import_questions, notebook_named, plan_import
from notebooks_app.formats.readers import NO_CHOICES, read_file
from notebooks_app.formats.reading import Choices, Reading
from notebooks_app.formats.source import Source
from notebooks_app.models import Notebook
from tutor.accounts.models import User
from tutor.exporting import archive


@dataclass(frozen=True)
class ReadFile:
    """`name` is the one that a new notebook gets, unless the teacher gives another."""

    source: Source
    reading: Reading
    name: str
    is_archive: bool = False


@dataclass(frozen=True)
class Imported:
    notebook: Notebook
    plan: Plan
    notes: tuple[str, ...] = ()


def read(source: Source, choices: Choices = NO_CHOICES) -> ReadFile:
    if archive.is_archive(source.data):
        name, reading = archive.preview_archive(source.data)
        return ReadFile(source, reading, name, is_archive=True)
    reading = read_file(source, choices)
    name = " ".join(source.stem.replace("_", " ").split()) or reading.title or _("Pasted questions")
    return ReadFile(source, reading, name[:NAME_CHARS])


def plan(file: ReadFile, destination: Notebook | str, user: User | None) -> Plan:
    if isinstance(destination, Notebook):
        return plan_import(file.reading, destination)
    notebook = notebook_named(destination, user)
    planned = plan_import(file.reading, notebook)
    if file.is_archive and notebook is None:
        return Plan(planned.decimal_comma, new=file.reading.items)
    return planned


def bring_in(file: ReadFile, destination: Notebook | str, user: User | None) -> Imported:
    """Into a notebook that is there, an archive brings only its questions."""
    if not file.is_archive or isinstance(destination, Notebook):
        return Imported(*import_questions(file.reading, destination, user))
    planned = plan(file, destination, user)
    restored = archive.restore_archive(user, file.source.data, name=destination)
    if not restored.already_there:
        planned = Plan(planned.decimal_comma, new=file.reading.items)
    elif restored.added != len(planned.new) or planned.keys:
        # An archive knows its questions by their history, so its own count stands.
        planned = replace(planned, new=planned.new[: restored.added], keys={})
    return Imported(restored.notebook, planned, restored.notes)
