"""Reads a Word document as a numbered list."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line
from notebooks_app.formats.lists.sorting import read_lines
from notebooks_app.formats.reading import Choices, Reading
from notebooks_app.formats.source import Element, Package, Source, local_name
from notebooks_app.formats.word.numbering import Numbering, Styles, value
from notebooks_app.formats.word.paragraphs import Paragraphs
from notebooks_app.formats.word.tables import table_lines


def recognises(source: Source) -> bool:
    return source.package.linked("", "officeDocument").startswith("word/")


def read(source: Source, choices: Choices) -> Reading:
    reading = Reading()
    read_lines(_Document(source.package, reading).lines(), reading)
    reading.items = [
        replace(item, draft=replace(item.draft, key=_bare(item.draft.key))) for item in reading.items
    ]
    return reading


def _bare(key: str) -> str:
    """A key is read as maths anyway, so one equation needs no dollar signs."""
    return match[1] if (match := re.fullmatch(r"\$([^$]+)\$", key)) else key


class _Document:
    def __init__(self, package: Package, reading: Reading) -> None:
        part = package.linked("", "officeDocument")
        styles, numbering = (
            package.xml(name) if (name := package.linked(part, kind)) else None
            for kind in ("styles", "numbering")
        )
        self._root, self._reading = package.xml(part), reading
        self._styles = Styles(styles)
        self._numbering = Numbering(numbering, self._styles)
        self._paragraphs = Paragraphs(package, part, self._styles, reading)
        self._count = 0
        self._in_key = self._has_question = False

    def lines(self) -> list[Line]:
        if next(self._root.iter("{*}ins", "{*}del", "{*}moveTo"), None) is not None:
            self._reading.notes.append(
                _("The document has tracked changes. It was read with all of them accepted.")
            )
        return list(self._blocks(self._root))

    def _blocks(self, parent: Element) -> Iterator[Line]:
        for child in parent:
            match local_name(child):
                case "p":
                    yield from self._paragraph(child)
                case "tbl":
                    in_key = self._in_key
                    rows = [
                        [list(self._blocks(cell)) for cell in _children(row, "tc")]
                        for row in _children(child, "tr")
                        if row.find("{*}trPr/{*}del") is None
                    ]
                    yield from table_lines(rows, in_key=in_key)
                case "body" | "sdt" | "sdtContent" | "customXml" | "ins" | "moveTo":
                    yield from self._blocks(child)
                case "altChunk":
                    self._reading.skip(
                        _("Paragraph %s") % self._count,
                        _("A document embedded here was not read. Open the file in Word and save it."),
                    )

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        content = self._paragraphs.content(paragraph)
        is_removed = any(
            paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") is not None for mark in ("del", "moveFrom")
        )
        if is_removed and not (content.text.strip() or content.figures):
            return
        label = self._numbering.label(paragraph)
        self._count += bool(label or content.text.strip() or content.figures)
        where = _("Paragraph %s") % self._count
        is_heading = self._styles.is_heading(value(paragraph, "pPr", "pStyle"))
        first, *others = content.text.split("\n")
        if label and labels.key_heading(first) is None and (first.strip() or label != "-"):
            first = f"{label} {first.strip()}"
        self._in_key |= self._has_question and labels.key_heading(first) is not None
        self._has_question |= bool(labels.numbered(first.strip()) or labels.LOOKS_ASKED.search(first))
        yield Line(where, first, tuple(content.figures), tuple(content.warnings), is_heading)
        yield from (Line(where, text, is_heading=is_heading) for text in others)
        for box in content.boxes:
            yield from self._blocks(box)


def _children(parent: Element, name: str) -> Iterator[Element]:
    """Content controls may wrap a row or a cell."""
    for child in parent:
        if local_name(child) == name:
            yield child
        elif local_name(child) in {"sdt", "sdtContent", "customXml"}:
            yield from _children(child, name)
