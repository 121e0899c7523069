"""Reads students from CSV, XLSX or ODS, or from pasted lines."""

import re
from dataclasses import dataclass, field
from enum import Enum

from django.utils.translation import gettext as _

from notebooks_app.formats.reading import Skipped
from notebooks_app.formats.sheets import ods, xlsx
from notebooks_app.formats.sheets.grid import Grid, Kind, Row
from notebooks_app.formats.sheets.read import grids_in
from notebooks_app.formats.source import Source
from notebooks_app.refusal import Refusal
from tutor.classroom import names
from tutor.classroom.actions.joining import MOST_STUDENTS

_HEADER_ROWS = 20
_NAME_CHARS, _ID_CHARS = 150, 100
_WHOLE_LINES = "\x1f"


class Column(Enum):
    """Each value matches a heading, once that has lost its case, accents, spaces and signs."""

    NAME = (
        r"(student|pupil|learner|child)?s?(full|display)?names?|(student|pupil|learner)s?|nameof(student|pupil)"
        r"|(lastname|surname)(firstname|forename)|nomcomplet|nombrecompleto|eleve|alumno|schuler(in)?|naam|nome"
    )
    FIRST = r"(student|pupil|legal|preferred)?(first|(first|given|fore)names?)|prenom|vorname|nombre|voornaam"
    LAST = (
        r"(student|pupil|legal|preferred)?(last|(last|family|sur)name)"
        r"|nom|nachname|apellidos?|achternaam|cognome"
    )
    ID = (
        r"(student|pupil|school|sis|sisuser|user)?id(number|no)?|(student|pupil|admission|adm)(number|no)|upn"
    )
    USERNAME = r"username|login|benutzername"


@dataclass(frozen=True)
class Entry:
    where: str
    name: str
    school_id: str = ""
    username: str = ""


@dataclass
class Roster:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_roster(source: Source) -> Roster:
    """Raises `Refusal` for a file that holds no students."""
    sheets = [sheet for sheet in _sheets(source) if sheet.rows and not sheet.is_hidden]
    if not sheets:
        raise Refusal(_("This is empty. Give one student on each row."))
    sheet = next((each for each in sheets if _header(each)), sheets[0])
    roster = Roster()
    if header := _header(sheet):
        _read_columns(sheet, header, roster)
    else:
        _read_bare_names(sheet, roster)
    for other in sheets:
        if other is not sheet:
            reason = _("Only one sheet is read, and that was “%s”.") % sheet.name
            roster.skipped.append(Skipped(_("Sheet “%s”") % other.name, reason))
    if len(roster.entries) + len(roster.skipped) > 2 * MOST_STUDENTS or len(roster.entries) > MOST_STUDENTS:
        raise Refusal(
            _("This has more than %s students, the most that a class holds. Split it.") % MOST_STUDENTS
        )
    if not roster.entries:
        raise Refusal(_("No names were found. Give one student on each row, under the heading “Name”."))
    return roster


def _sheets(source: Source) -> list[Grid]:
    if xlsx.workbook_part(source.package) or ods.is_spreadsheet(source.package):
        return list(grids_in(source))
    is_other_kind = source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf"))
    if is_other_kind or (source.data.strip() and not source.text) or source.text.lstrip().startswith("<"):
        raise Refusal(_("This kind of file cannot be read. Save it as CSV or XLSX, or paste the names."))
    readings = {mark: next(grids_in(source, mark)) for mark in (_WHOLE_LINES, "\t", ";", ",", "|")}
    best = max(readings.values(), key=lambda sheet: len(row.cells) if (row := _header(sheet)) else 0)
    if _header(best):
        return [best]
    # One comma with a space after it stands inside a name.
    is_csv = re.search(r",\S|,$|,.*,", source.text, re.MULTILINE)
    return [readings[next((mark for mark in "\t;" if mark in source.text), "," if is_csv else _WHOLE_LINES)]]


def _columns(row: Row) -> dict[Column, int]:
    found: dict[Column, int] = {}
    for index, cell in row.cells.items():
        heading = re.sub(r"[\W_]", "", names.folded(re.sub(r"\(.*?\)", "", cell.text)))
        if column := next((each for each in Column if re.fullmatch(each.value, heading)), None):
            found.setdefault(column, index)
    return found


def _header(sheet: Grid) -> Row | None:
    """The row that names the most columns, since a title above it may be just “Students”."""
    rows = [row for row in sheet.rows[:_HEADER_ROWS] if _columns(row).keys() - {Column.ID, Column.USERNAME}]
    return max(rows, key=lambda row: (len(_columns(row)), len(row.cells)), default=None)


def _read_columns(sheet: Grid, header: Row, roster: Roster) -> None:
    columns = _columns(header)
    if Column.NAME in columns and len(halves := {Column.FIRST, Column.LAST} - columns.keys()) == 1:
        # Beside “Surname” or “Vorname”, a column called “Name” is the other half.
        columns[halves.pop()] = columns.pop(Column.NAME)
    if unused := [cell.text[:40] for index, cell in header.cells.items() if index not in columns.values()]:
        roster.notes.append(_("These columns are not used or stored: %s.") % ", ".join(unused))
    for row in sheet.rows:
        if row.number < header.number:
            _skip(roster, row, _("It stands above the headings."))
        elif row.cells == header.cells:
            continue
        elif sheet.is_delimited and max(row.cells, default=0) >= header.width:
            _skip(
                roster,
                row,
                _("It has more cells than there are headings. Put a name with a comma in quotes."),
            )
        else:
            whole, first, last, school_id, username = (row.text(columns.get(column)) for column in Column)
            _add(roster, row, _joined(first, last) or _first_name_first(whole), school_id, username)


def _joined(first: str, last: str) -> str:
    """Where the column called “Name” is the whole name after all, it already holds the other half."""
    if set(first.split()) > set(last.split()):
        return _first_name_first(first)
    return _first_name_first(last) if set(last.split()) > set(first.split()) else f"{first} {last}".strip()


def _read_bare_names(sheet: Grid, roster: Roster) -> None:
    if _columns(sheet.rows[0]):
        raise Refusal(_("No column has the heading “Name”. Put that above the names."))
    wordy = [(row, [cell.text for cell in row.cells.values() if _is_name(cell.text)]) for row in sheet.rows]
    for row, cells in wordy:
        if len(cells) > 2:
            raise Refusal(
                _(
                    "Row %s has several cells, and no heading says which is the name. Add a first row with "
                    "“Name” above the names, or give one name on each line."
                )
                % row.number
            )
        _add(roster, row, " ".join(map(_first_name_first, cells)))
    if any(len(row.cells) > 1 for row in sheet.rows):
        roster.notes.append(_("There are no headings, so the words of each row were read as one name."))


def _is_name(text: str) -> bool:
    return any(letter.isalpha() for letter in text) and "@" not in text and not text.startswith(("#", "="))


def _first_name_first(name: str) -> str:
    """“Khan, Aisha” is Aisha Khan. A list's number or bullet is left off."""
    last, comma, first = re.sub(r"^(\d+[.)]|[-•*])\s+", "", name).partition(",")
    return f"{first} {last}" if comma else last


def _add(roster: Roster, row: Row, name: str, school_id: str = "", username: str = "") -> None:
    name, school_id = names.tidy(name), re.sub(r"^(\d+)[.,]0+$", r"\1", school_id)
    spoilt = {
        cell.text for cell in row.cells.values() if cell.kind in {Kind.CUT, Kind.ERROR, Kind.UNCALCULATED}
    }
    if not _is_name(name):
        _skip(roster, row, _("It has no name."))
    elif len(name) > _NAME_CHARS or len(school_id) > _ID_CHARS:
        _skip(roster, row, _("It is too long for a name or an ID."))
    elif school_id and (school_id in spoilt or re.fullmatch(r"\d([.,]\d+)?E\+\d+", school_id)):
        _skip(
            roster,
            row,
            _("The spreadsheet has spoilt this ID. Format that column as text, and type it again."),
        )
    else:
        roster.entries.append(Entry(_("Row %s") % row.number, name, school_id, username[:_NAME_CHARS]))


def _skip(roster: Roster, row: Row, reason: str) -> None:
    if shown := ", ".join(cell.text for cell in row.cells.values())[:80]:
        roster.skipped.append(
            Skipped(_("Row %(number)s, “%(text)s”") % {"number": row.number, "text": shown}, reason)
        )
