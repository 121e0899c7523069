"""A handout as it is printed: the worksheet, its answer key and its solutions."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.contrib.staticfiles import finders
from django.db import models
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from notebooks_app.formats.handout import Entry, Exercise, Handout
from notebooks_app.formats.prose import key_markdown, marking_markdown, solution_markdown
from notebooks_app.models import Figure


class Sheet(models.TextChoices):
    WORKSHEET = "worksheet", _("Worksheet")
    KEY = "key", _("Answer key")
    SOLUTIONS = "solutions", _("Solutions")


@dataclass(frozen=True)
class Copy:
    """One of the copies that are printed together. `mark` ties a worksheet to its key."""

    handout: Handout
    mark: str = ""
    student: str = ""


@dataclass(frozen=True)
class Line:
    """A question, an opening or a part. Its texts are Markdown, and an opening has no `entry`."""

    label: str
    text: str
    images: list[tuple[str, str]]
    entry: Entry | None = None
    key: str = ""
    marking: str = ""
    solution: str = ""


@dataclass(frozen=True)
class Paper:
    """Each of its `questions` is a list of lines: a question, or an opening and its parts."""

    sheet: Sheet
    copy: Copy
    questions: list[list[Line]]


def papers(copies: Sequence[Copy], sheet: Sheet, address_of: Callable[[str], str]) -> list[Paper]:
    """`address_of` gives the address of the image with a digest."""
    return [
        Paper(sheet, copy, [_lines(each, copy.handout, sheet, address_of) for each in copy.handout.exercises])
        for copy in copies
    ]


def as_file(copies: Sequence[Copy], sheet: Sheet) -> bytes:
    """One HTML file that holds its styles and images, to print from any browser."""
    handout = copies[0].handout

    def embedded(digest: str) -> str:
        image = handout.images[digest]
        return f"data:{image.content_type};base64,{base64.b64encode(image.data).decode()}"

    styles = Path(str(finders.find("exporting/paper.css"))).read_text(encoding="utf-8")
    context = {"papers": papers(copies, sheet, embedded), "styles": styles, "title": handout.title}
    return render_to_string("exporting/file.html", context).encode()


def _lines(
    exercise: Exercise, handout: Handout, sheet: Sheet, address_of: Callable[[str], str]
) -> list[Line]:
    def line(label: str, text: str, figures: tuple[Figure, ...], entry: Entry | None) -> Line:
        images = [(address_of(figure.digest), figure.description) for figure in figures]
        if entry is None or sheet is Sheet.WORKSHEET:
            return Line(label, text, images, entry)
        if sheet is Sheet.SOLUTIONS:
            return Line(
                label,
                text,
                images,
                entry,
                solution=solution_markdown(entry.solution) if entry.solution else "",
            )
        draft, comma = entry.draft, handout.decimal_comma
        return Line(label, text, images, entry, key_markdown(draft, comma), marking_markdown(draft, comma))

    own = None if exercise.has_parts else exercise.entries[0]
    return [
        line(f"{exercise.number}.", exercise.opening, exercise.figures, own),
        *(
            line(f"({part.draft.part})", exercise.text_of(part), figures, part)
            for part, figures in exercise.parts
        ),
    ]
