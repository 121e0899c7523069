"""What every writer takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Protocol

from notebooks_app.drafts import Draft
from notebooks_app.formats.prose import with_table
from notebooks_app.models import Figure, Image
from progressive.solutions.script import Basis, Script
from progressive.solutions.worked import Worked

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Typeset(Protocol):
    def __call__(self, latex: str, *, block: bool = False) -> str: ...


class Render(Protocol):
    """Markdown as HTML. Its formulas are MathML, or whatever `maths` makes of them."""

    def __call__(self, text: str, maths: Typeset = ...) -> str: ...


class Space(StrEnum):
    """The room to work in under each question."""

    NONE = "none"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"


@dataclass(frozen=True)
class Entry:
    """A question or a part. `solution` is verified, and its answer is the draft's key if that had none.

    `source` is what the solution was filled in from.
    """

    number: int
    draft: Draft
    solution: Worked | None = None
    source: tuple[Basis, Script] | None = None

    @property
    def program(self) -> str:
        """Empty for a formula, which the solution itself shows."""
        return self.source[0].program if self.source and self.draft.table is None else ""

    @property
    def label(self) -> str:
        return f"{self.number} ({self.draft.part})" if self.draft.part else str(self.number)


@dataclass(frozen=True)
class Exercise:
    """All that stands under one number: a question, or a stem and its parts."""

    number: int
    entries: tuple[Entry, ...]

    @property
    def has_parts(self) -> bool:
        return bool(self.entries[0].draft.part)

    @property
    def opening(self) -> str:
        first = self.entries[0].draft
        text = first.stem if self.has_parts else first.whole_text
        return with_table(text, first.table) if self._shares_table else text

    def text_of(self, part: Entry) -> str:
        """With its table, unless all the parts have that one, which then stands under the opening."""
        return part.draft.text if self._shares_table else with_table(part.draft.text, part.draft.table)

    @property
    def _shares_table(self) -> bool:
        return len({entry.draft.table for entry in self.entries}) == 1

    @property
    def figures(self) -> tuple[Figure, ...]:
        """Those that every part has, which are shown once, with the opening."""
        first, *others = (entry.draft.figures for entry in self.entries)
        return tuple(figure for figure in first if all(figure in figures for figures in others))

    @property
    def parts(self) -> list[tuple[Entry, tuple[Figure, ...]]]:
        """Each part with the figures that are its own."""
        shared = self.figures
        return [
            (entry, tuple(figure for figure in entry.draft.figures if figure not in shared))
            for entry in self.entries
            if self.has_parts
        ]


@dataclass(frozen=True)
class Handout:
    """Questions on their way out. `render` is the site's own, so that text reads as it does on a page."""

    title: str
    entries: tuple[Entry, ...]
    render: Render
    images: Mapping[str, Image] = field(default_factory=dict)
    decimal_comma: bool = False
    space: Space = Space.MEDIUM

    @property
    def exercises(self) -> list[Exercise]:
        return [
            Exercise(number, tuple(entries))
            for number, entries in groupby(self.entries, lambda entry: entry.number)
        ]


def xml_safe(text: str) -> str:
    """Pasted text can hold control characters, for which XML has no place."""
    return _NOT_IN_XML.sub(" ", text)


def image_name(image: Image) -> str:
    return f"{image.digest[:16]}.{'jpg' if image.content_type == 'image/jpeg' else 'png'}"
