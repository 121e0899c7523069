"""Turns stored questions into what the writers and the print view take."""

from collections.abc import Iterable
from dataclasses import replace

from notebooks_app.drafts import Draft
from notebooks_app.formats.handout import Entry, Handout, Space
from notebooks_app.models import Image, Notebook, Question
from notebooks_app.solutions.selectors import verified_version
from progressive.solutions.filling import marking_of
from tutor.pages import markdown


def handout_of(
    notebook: Notebook,
    questions: Iterable[tuple[int, Question]],
    title: str = "",
    space: Space = Space.MEDIUM,
) -> Handout:
    """Its questions are numbered from 1 without gaps. Parts keep their letters."""
    entries: list[Entry] = []
    previous, number = None, 0
    for place, question in questions:
        # A part whose opening was edited apart from the others' cannot stand under theirs.
        number += (place, question.stem) != previous
        previous = place, question.stem
        entries.append(_entry(number, question))
    images = Image.objects.in_bulk({figure.digest for entry in entries for figure in entry.draft.figures})
    return Handout(
        title or notebook.name, tuple(entries), markdown.render, images, notebook.decimal_comma, space
    )


def _entry(number: int, question: Question) -> Entry:
    draft, version = Draft.of(question), verified_version(question)
    if version is None:
        return Entry(number, draft)
    basis = version.basis
    marking = replace(draft.marking, tolerance=marking_of(basis).tolerance)
    return Entry(
        number, replace(draft, key=version.key, marking=marking), version.worked, (basis, version.script)
    )
