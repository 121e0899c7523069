"""Reads questions from the rows of a CSV, TSV, XLSX or ODS file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import Entry
from notebooks_app.formats.lists.outline import Outline
from notebooks_app.formats.reading import Choices, Layout, Reading, excerpt
from notebooks_app.formats.roles import Role, entry_from, is_working
from notebooks_app.formats.sheets import columns, delimited, ods, xlsx
from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row
from notebooks_app.formats.sheets.numbers import fault_in
from notebooks_app.formats.source import Source
from notebooks_app.refusal import Refusal

_MOST_SHEETS = 200


def recognises(source: Source) -> bool:
    package = source.package
    return bool(xlsx.workbook_part(package) or ods.is_spreadsheet(package) or delimited.separator(source))


def read(source: Source, choices: Choices) -> Reading:
    reading, grids = Reading(), []
    for grid in grids_in(source):
        grids += [grid] if grid.rows else []
        if len(grids) > _MOST_SHEETS:
            raise Refusal(_("This has more than %s sheets, which is the limit. Split it.") % _MOST_SHEETS)
    has_names = [not grid.is_hidden and columns.names_questions(grid) for grid in grids]
    sheets = []
    for index, grid in enumerate(grids):
        is_read = not grid.is_hidden and (has_names[index] or not any(has_names))
        layout = columns.layout(grid, index, choices, is_read=is_read)
        reading.layouts.append(layout)
        sheets.append(_Sheet(grid, layout, reading, is_alone=len(grids) == 1))
    keys = [sheet for sheet in sheets if sheet.is_key]
    asking = [sheet for sheet in sheets if sheet.layout.is_read and not sheet.is_key]
    if len(keys) == len(asking) == 1 and asking[0].take_keys(keys[0]):
        sheets.remove(keys[0])
    for sheet in sheets:
        sheet.read()
    return reading


def grids_in(source: Source, separator: str = "") -> Iterator[Grid]:
    """Its sheets. With no `separator`, that of a text is found as for a table of questions."""
    if xlsx.workbook_part(source.package):
        return xlsx.grids(source.package)
    return ods.grids(source.package) if source.package.names else iter([delimited.grid(source, separator)])


class _Sheet:
    def __init__(self, grid: Grid, layout: Layout, reading: Reading, *, is_alone: bool) -> None:
        self.layout, self._grid, self._reading = layout, grid, reading
        self._name = "" if is_alone else _("Sheet “%s”") % grid.name
        self._columns = {Role(column.role): column.index for column in reversed(layout.columns)}
        self._columns.pop(Role.NONE, None)
        self._tags = [column.index for column in layout.columns if column.role == Role.TAGS]
        self._body = [row for row in grid.rows if row.number > layout.header_row]
        self._header = next((row for row in grid.rows if row.number == layout.header_row), None)
        self._keys: dict[str, tuple[str, Cell]] = {}

    @property
    def is_key(self) -> bool:
        """Whether it holds only the answers to another sheet's questions."""
        return (
            self.layout.is_read
            and Role.QUESTION not in self._columns
            and {Role.NUMBER, Role.KEY} <= self._columns.keys()
        )

    def take_keys(self, other: "_Sheet") -> bool:
        rows = [row for row in other._body if other._columns[Role.KEY] in row.cells]
        keys = {other._label(row): (other._where(row), row.cells[other._columns[Role.KEY]]) for row in rows}
        if Role.NUMBER in self._columns and Role.KEY not in self._columns and len(keys) == len(rows):
            self._keys = keys
        return bool(self._keys)

    def read(self) -> None:
        reading, where = self._reading, self._name or _("The sheet")
        if not self.layout.is_read or Role.QUESTION not in self._columns:
            reason = _("It is hidden.") if self._grid.is_hidden else _("No column is marked as the question.")
            reading.skip(
                where,
                _("This sheet was not read.")
                + (
                    ""
                    if columns.names_questions(self._grid)
                    and not self._grid.is_hidden
                    and not self.layout.is_read
                    else f" {reason}"
                ),
            )
            return
        self._tell_of_unused_columns()
        above = [row for row in self._grid.rows if row.number < self.layout.header_row]
        while not self._header and self._body and self._is_title(self._body[0]):
            above.append(self._body.pop(0))
        for row in filter(lambda row: row.cells, above):
            reading.pass_over(self._where(row), text := " ".join(cell.text for cell in row.cells.values()))
            reading.title = reading.title or excerpt(text)
        opening, number = None, ""
        for row, following in zip(self._body, [*self._body[1:], None], strict=False):
            if not (entry := self._entry(row)):
                continue
            own_number = self._label(row).partition(" ")[0]
            if not entry.part or own_number not in {"", number}:
                opening = None
            number = own_number or number
            if (
                not entry.part
                and not entry.key
                and following
                and self._label(following) in {f"{number} a", " a"}
                and Role.STEM not in self._columns
            ):
                opening = entry
                continue
            if opening:
                entry.stem = opening.text
                entry.figures[:0] = opening.figures
                entry.tags += opening.tags
            for part in self._parts(entry):
                part.add_to(reading)
        for place, cell in self._keys.values():
            reading.skip(
                place,
                _("There is an answer, “%s”, but no question. Add one or delete it.") % excerpt(cell.text),
            )

    def _is_title(self, row: Row) -> bool:
        is_lone = len(row.cells) == 1 and Role.KEY in self._columns and row.number <= 10
        return is_lone and not re.search(r"\?|\.$|\d ?[-+×÷*=] ?\d", next(iter(row.cells.values())).text)

    def _where(self, row: Row) -> str:
        if self._name:
            return _("%(sheet)s, row %(row)s") % {"sheet": self._name, "row": row.number}
        return _("Row %s") % row.number

    def _label(self, row: Row) -> str:
        """Its number and its part, as in "3 a", " b" or "4 "."""
        number, part = (row.text(self._columns.get(role)) for role in (Role.NUMBER, Role.PART))
        if match := columns.NUMBER.fullmatch(number):
            number, part = match[1], part or ".".join(filter(None, match.groups()[1:]))
        elif not part and re.fullmatch(r"\(?[a-z][.)]?", number):
            number, part = "", number
        return f"{number.replace(' ', '')} {entry_from('', {Role.PART: part}).part if part else ''}"

    def _tell_of_unused_columns(self) -> None:
        for column in self.layout.columns:
            if column.role != Role.NONE and (
                column.role == Role.TAGS or column.index == self._columns[Role(column.role)]
            ):
                continue
            where = " ".join(
                filter(
                    None, [_("Column %s") % column.letter, column.header and f"({excerpt(column.header)})"]
                )
            )
            where = f"{self._name}, {where}" if self._name else where
            if not any(column.index in row.cells for row in self._body):
                continue
            if is_working(column.header):
                self._reading.skip(
                    where, _("Worked solutions and hints were not imported. Only an archive brings them in.")
                )
            else:
                self._reading.notes.append(_("%s was not used.") % where)

    def _entry(self, row: Row) -> Entry | None:
        reading, where = self._reading, self._where(row)
        question = row.cells.get(self._columns[Role.QUESTION], Cell(""))
        key = (
            row.cells.get(self._columns.get(Role.KEY, -1))
            or self._keys.pop(self._label(row), ("", Cell("")))[1]
        )
        everything = " ".join(cell.text for cell in row.cells.values())
        if self._header and row.cells == self._header.cells:
            return None
        if self._is_shifted(row):
            reading.skip(
                where,
                _(
                    "It has more cells than the header: “%s”. "
                    "Put quotation marks round a cell that has a comma or a semicolon in it."
                )
                % excerpt(everything),
            )
            return None
        if question.kind in {Kind.DATE, Kind.ERROR, Kind.UNCALCULATED}:
            reading.skip(where, _("The question cannot be read. %s") % fault_in(question))
            return None
        if not (question.text or key.text or row.text(self._columns.get(Role.STEM))):
            if len(row.cells) == 1 and not row.images and not everything.isdecimal():
                reading.pass_over(where, everything)
            else:
                reading.skip(where, _("There is no question in this row. Add one or delete the row."))
            return None
        entry = entry_from(where, {role: row.text(column) for role, column in self._columns.items()})
        entry.part = self._label(row).partition(" ")[2]
        entry.tags = [tag for column in self._tags for tag in re.split(r"[,;\n]", row.text(column))]
        entry.key, entry.key_has_point = key.text, key.kind is Kind.NUMBER
        if fault := fault_in(key, entry.text):
            entry.key = ""
            entry.warnings.append(_("The key was left out. %s") % fault)
        others = row.cells.get(self._columns.get(Role.OTHER_ANSWERS, -1))
        if others and (fault := fault_in(others, entry.text)):
            entry.other_answers = []
            entry.warnings.append(_("The other answer was left out. %s") % fault)
        self._add_images(entry, row)
        return entry

    def _is_shifted(self, row: Row) -> bool:
        """Whether a separator inside a cell has pushed the rest of the row past the last column."""
        if not self._grid.is_delimited or not row.cells:
            return False
        if self._header:
            return max(row.cells) >= self._header.width
        return max(row.cells) >= self._grid.usual_width

    def _add_images(self, entry: Entry, row: Row) -> None:
        for data, description in row.images:
            try:
                entry.figures.append(self._reading.figure(data, description))
            except Refusal as problem:
                entry.warnings.append(
                    _("An image was left out. %s") % problem
                    if data
                    else _("A chart or a shape was left out. Add it as an image.")
                )

    def _parts(self, entry: Entry) -> list[Entry]:
        """One cell may hold (a), (b) and (c), with a key that has the same labels."""
        if entry.part or Role.PART in self._columns or not re.match(r"\(?a[.)]\s*\S", entry.key):
            return [entry]
        outline = Outline(entry.where)
        for line in entry.text.split("\n"):
            outline.add_text(line)
        outline.answer_with(entry.key.split("\n"))
        parts = list(outline.entries())
        if len(parts) < 2:
            return [entry]
        return [
            replace(
                entry,
                where=part.where,
                stem=part.stem,
                part=part.part,
                text=part.text,
                key=part.key,
                working=part.working,
                warnings=[*entry.warnings, *part.warnings],
            )
            for part in parts
        ]
