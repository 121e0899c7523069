"""Reads questions from the rows of a CSV, TSV, XLSX, XLS or ODS file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import Entry
from notebooks_app.formats.lists.outline import Outline
from notebooks_app.formats.reading import Choices, Layout, Reading, excerpt
from notebooks_app.formats.roles import Role, entry_from, is_working, part_label
from notebooks_app.formats.sheets import columns, delimited, ods, xls, xlsx
from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row, within_limits
from notebooks_app.formats.sheets.numbers import fault_in
from notebooks_app.formats.source import Source
from notebooks_app.refusal import Refusal

_MOST_SHEETS = 200


def recognises(source: Source) -> bool:
    package = source.package
    is_workbook = xls.is_workbook(source) or xlsx.workbook_part(package) or ods.is_spreadsheet(package)
    return bool(is_workbook or delimited.separator(source))


def read(source: Source, choices: Choices) -> Reading:
    reading, filled = Reading(), list[Grid]()
    for grid in grids_in(source):
        filled += [grid] if grid.rows else []
        if len(filled) > _MOST_SHEETS:
            raise Refusal(_("This has more than %s sheets, which is the limit. Split it.") % _MOST_SHEETS)
    if xls.is_workbook(source):
        reading.notes.append(_("An .xls file is read without its images. To keep them, save it as .xlsx."))
    has_names = [not grid.is_hidden and columns.names_questions(grid) for grid in filled]
    sheets = []
    for index, grid in enumerate(filled):
        is_read = not grid.is_hidden and (has_names[index] or not any(has_names))
        layout = columns.layout(grid, index, choices, is_read=is_read)
        reading.layouts.append(layout)
        sheets.append(_Sheet(grid, layout, reading, is_alone=len(filled) == 1))
    keys = [sheet for sheet in sheets if sheet.is_key]
    asking = [sheet for sheet in sheets if sheet.layout.is_read and not sheet.is_key]
    if len(keys) == len(asking) == 1 and asking[0].take_keys(keys[0]):
        sheets.remove(keys[0])
    for sheet in sheets:
        sheet.read()
    return reading


def grids_in(source: Source, separator: str = "") -> Iterator[Grid]:
    """The cells of each sheet. A CSV's separator is guessed unless it is given, or the file declares it."""
    if xls.is_workbook(source):
        return within_limits(xls.grids(source))
    if xlsx.workbook_part(source.package):
        return within_limits(xlsx.grids(source.package))
    if source.package.names:
        return within_limits(ods.grids(source.package))
    return iter([delimited.grid(source, separator)])


class _Sheet:
    def __init__(self, grid: Grid, layout: Layout, reading: Reading, *, is_alone: bool) -> None:
        self.layout, self._grid, self._reading = layout, grid, reading
        self._name = "" if is_alone else _("Sheet “%s”") % grid.name
        self._place = _("Row %(row)s") if is_alone else _("%(sheet)s, row %(row)s")
        self._columns = {Role(column.role): column.index for column in reversed(layout.columns)}
        self._columns.pop(Role.NONE, None)
        self._tags = [column.index for column in layout.columns if column.role == Role.TAGS]
        self._choices = [column.index for column in layout.columns if column.role == Role.CHOICE]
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
        reading = self._reading
        if not self.layout.is_read or Role.QUESTION not in self._columns:
            reading.skip(self._name or _("The sheet"), self._why_unread())
            return
        self._tell_of_unused_columns()
        above = [row for row in self._grid.rows if row.number < self.layout.header_row]
        while not self._header and self._body and self._is_title(self._body[0]):
            above.append(self._body.pop(0))
        for row in filter(lambda row: row.cells, above):
            reading.pass_over(self._where(row), text := " ".join(cell.text for cell in row.cells.values()))
            reading.title = reading.title or excerpt(text)
        for entry in self._entries():
            for part in self._parts(entry):
                part.add_to(reading)
        for place, cell in self._keys.values():
            Entry(place, key=cell.text).add_to(reading)

    def _why_unread(self) -> str:
        if self.layout.is_read:
            return _("This sheet was not read, since no column is marked as the question.")
        if self._grid.is_hidden:
            return _("This sheet was not read, since it is hidden.")
        if columns.names_questions(self._grid):
            return _("This sheet was left out.")
        return _("This sheet was not read, since it has no header such as Question.")

    def _entries(self) -> Iterator[Entry]:
        """A row with no key, right above its own part (a), is the opening of the parts."""
        opening, number = None, ""
        for row, following in zip_longest(self._body, self._body[1:]):
            if not (entry := self._entry(row)):
                continue
            own_number = self._label(row).partition(" ")[0]
            if not entry.part or own_number not in {"", number}:
                opening = None
            number = own_number or number
            may_open = not (entry.part or entry.key or Role.STEM in self._columns)
            if may_open and following and self._label(following) in {f"{number} a", " a"}:
                opening = entry
            elif opening:
                figures, tags = opening.figures + entry.figures, opening.tags + entry.tags
                yield replace(entry, stem=opening.text, figures=figures, tags=tags)
            else:
                yield entry

    def _is_title(self, row: Row) -> bool:
        is_lone = len(row.cells) == 1 and Role.KEY in self._columns and row.number <= 10
        return is_lone and not re.search(r"\?|\.$|\d ?[-+×÷*=] ?\d", next(iter(row.cells.values())).text)

    def _where(self, row: Row) -> str:
        return self._place % {"sheet": self._name, "row": row.number}

    def _label(self, row: Row) -> str:
        """Its number and its part, as in "3 a", " b" or "4 "."""
        number, part = (row.text(self._columns.get(role)) for role in (Role.NUMBER, Role.PART))
        if not (number or part):
            return " "
        if match := columns.NUMBER.fullmatch(number):
            number, part = match[1], part or ".".join(filter(None, match.groups()[1:]))
        elif not part and re.fullmatch(r"\(?[a-z][.)]?", number):
            number, part = "", number
        return f"{number.replace(' ', '')} {part_label(part)}"

    def _tell_of_unused_columns(self) -> None:
        asking = next(each for each in self.layout.columns if each.index == self._columns[Role.QUESTION])
        for column in self.layout.columns:
            is_used = column.index in {*self._columns.values(), *self._tags, *self._choices}
            if is_used or not any(column.index in row.cells for row in self._body):
                continue
            where = _("Column %s") % column.letter + (f" ({excerpt(column.header)})" if column.header else "")
            where = f"{self._name}, {where}" if self._name else where
            if is_working(column.header):
                self._reading.skip(
                    where, _("Worked solutions and hints were not imported. Only an archive brings them in.")
                )
            elif column.header and column.header == asking.header:
                self._reading.skip(
                    where, _("A second column of questions was not read. Move it below the first.")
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
        if re.fullmatch(r"(?:(?:grand |sub)?totals?|average)(?: marks)?:?", question.text, re.IGNORECASE):
            reading.pass_over(where, everything)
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
        values = {role: row.text(column) for role, column in self._columns.items()}
        entry = entry_from(where, values | {Role.CHOICE: "\n".join(map(row.text, self._choices))})
        if not self._header and (label := re.match(r"\d{1,3}[.)] +(?=\S)", entry.text)):
            entry.text = entry.text[label.end() :]
        entry.part = self._label(row).partition(" ")[2]
        entry.tags = [tag for column in self._tags for tag in re.split(r"[,;\n]", row.text(column))]
        if faults := [
            fault
            for column in self._choices
            if (fault := fault_in(row.cells.get(column, Cell("")), entry.text))
        ]:
            entry.warnings.append(_("Check the choices. %s") % faults[0])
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
        width = self._header.width if self._header else self._grid.usual_width
        return self._grid.is_delimited and max(row.cells) >= width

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
