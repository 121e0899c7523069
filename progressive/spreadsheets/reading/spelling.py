"""Turns cells as people and their spreadsheets write them into the spellings of a `Table`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from progressive.spreadsheets.addresses import address
from progressive.spreadsheets.table import CURRENCIES, BadTable, Table, meaning
from progressive.spreadsheets.values import Kind

_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>[{CURRENCIES}]?) ?(?P<late_sign>-?)(?P<digits>[.,]?\d[\d.,'’ ]*?)"
    rf"(?P<exponent>[eE][-+]?\d{{1,3}})? ?(?P<after>[{CURRENCIES}%]?)",
    re.ASCII,
)
_CLOCK = r"(\d{1,2}):(\d\d)(?::(\d\d)(?:\.0+)?)? ?([AP]M)?"
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", re.ASCII)
_NAMED_DATE = re.compile(r"\d\d? [a-z]{3,9} (?:\d{4}|\d\d)|[a-z]{3,9} \d\d? \d{4}", re.ASCII | re.IGNORECASE)
_MONTHS = "january february march april may june july august september october november december"


@dataclass(frozen=True)
class Habits:
    """How the table's author writes. None is unknown."""

    decimal_comma: bool | None = None
    day_first: bool | None = None
    separator: str = ""


class _Ambiguous(Exception):
    """Holds the two readings."""


def respelt(typed: Table, habits: Habits) -> Table:
    """What some cells show of their author's habits settles the others. Raises `BadTable`."""
    texts = {_spaced(text) for row in typed.rows for text in row}
    habits = replace(
        habits,
        decimal_comma=_agreed(map(_shows_decimal_comma, texts), habits.decimal_comma),
        day_first=_agreed(map(_shows_day_first, texts), habits.day_first),
    )

    def spelt(text: str, row: int, column: int) -> str:
        try:
            return _spelt(text, habits)
        except _Ambiguous as doubt:
            first, second = doubt.args
            raise BadTable(
                f"Cell {address(row, column)} holds {text.strip()}, which could be {first} or {second}. "
                "Write it in one of those two ways, and others like it too, or use an XLSX file."
            ) from None

    return Table.of([spelt(text, y, x) for x, text in enumerate(row)] for y, row in enumerate(typed.rows))


def as_text_cell(text: str) -> str:
    """The spelling of a cell that is text, whatever it looks like."""
    with suppress(_Ambiguous):
        if _spelt(text, Habits()) == text and meaning(text) == (Kind.TEXT, text):
            return text
    return f"'{text}" if text else ""


def _agreed(signs: Iterable[bool | None], told: bool | None) -> bool | None:
    shown = set(signs) - {None}
    return shown.pop() if len(shown) == 1 else told


def _spaced(text: str) -> str:
    return " ".join(text.replace("−", "-").split())


def _spelt(text: str, habits: Habits) -> str:
    if text.startswith("'"):
        return as_text_cell(text[1:]) if not text.startswith("''") else text
    plain = _spaced(text)
    if plain.upper() in ("TRUE", "FALSE"):
        return plain.upper()
    for read in (_number, _moment):
        if (spelling := read(plain, habits)) and meaning(spelling)[0] is not Kind.TEXT:
            return spelling
    # Spaces at the end alone are a slip, or a layout. With more at the start, they are there to be trimmed.
    return f"'{text}" if plain and text[0].isspace() else text.strip()


def _number(text: str, habits: Habits) -> str:
    owed = re.fullmatch(rf"\(([{CURRENCIES}]? ?[\d.,]*[.,]\d+|[{CURRENCIES}]\d+)\)", text)
    found = _AMOUNT.fullmatch(f"-{owed[1]}" if owed else text)
    if not found or (found["before"] and found["after"]):
        return ""
    point, comma = (_digits(found["digits"], mark) for mark in ".,")
    if point and comma and point != comma:
        has_comma = "," in found["digits"]
        if habits.decimal_comma is None and habits.separator == ";" and not has_comma:
            raise _Ambiguous(comma, f"{point}0")
        uses_comma = habits.separator == ";" if habits.decimal_comma is None else habits.decimal_comma
        point = comma if uses_comma else point
    if not (point or comma):
        return ""
    sign = "-" if "-" in (found["sign"], found["late_sign"]) else ""
    currency, percent = (found["before"] + found["after"]).strip("%"), "%" * (found["after"] == "%")
    return f"{sign}{currency}{point or comma}{(found['exponent'] or '').upper()}{percent}"


def _digits(text: str, mark: str) -> str:
    """With a point and no grouping, if it can be read with this decimal mark."""
    whole, has_mark, decimals = text.partition(mark)
    grouped = re.fullmatch(r"[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}", whole)
    if not (grouped or whole.isdigit() or not whole) or (has_mark and not decimals.isdigit()):
        return ""
    return (re.sub(r"\D", "", whole) or "0") + (f".{decimals}" if has_mark else "")


def _shows_decimal_comma(text: str) -> bool | None:
    found = _AMOUNT.fullmatch(text)
    point, comma = (bool(found and _digits(found["digits"], mark)) for mark in ".,")
    return None if point == comma else comma


def _shows_day_first(text: str) -> bool | None:
    found = _NUMERIC_DATE.match(text)
    first, second = (int(found[1]) > 12, int(found[3]) > 12) if found else (False, False)
    return None if first == second else first


def _moment(text: str, habits: Habits) -> str:
    clock = re.search(rf"(?:^|(?<=\d)T|,? ){_CLOCK}Z?$", text, re.IGNORECASE | re.ASCII)
    if not clock:
        return _day(text, habits)
    hours, half = int(clock[1]), (clock[4] or "").upper()
    hours = hours % 12 + 12 * (half == "PM") if half else hours
    rest = f":{clock[2]}" + (f":{clock[3]}" if clock[3] not in (None, "00") else "")
    if not clock.start():
        return f"{hours}{rest}"
    day = _day(text[: clock.start()], habits)
    return day and f"{day} {hours:02}{rest}".removesuffix(" 00:00")


def _day(text: str, habits: Habits) -> str:
    if found := re.fullmatch(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)", text, re.ASCII):
        return _iso(found[1], found[3], found[4])
    if found := _NUMERIC_DATE.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark == "." and len(first + second + year) < 6:
            return ""  # A version or a section, such as 1.2.10.
        day_first, month_first = _iso(year, second, first), _iso(year, first, second)
        if mark == "." or not (day_first and month_first) or day_first == month_first:
            return day_first or month_first
        if habits.day_first is None:
            raise _Ambiguous(day_first, month_first)
        return day_first if habits.day_first else month_first
    words = " ".join(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|[-,./]", " ", text.lower()).split())
    if _NAMED_DATE.fullmatch(words):
        first, second, year = words.split()
        name, day = (second, first) if first.isdigit() else (first, second)
        months = [str(number) for number, month in enumerate(_MONTHS.split(), 1) if month.startswith(name)]
        return _iso(year, months[0], day) if months else ""
    return ""


def _iso(year: str, month: str, day: str) -> str:
    """A year of two digits is from 1930 to 2029, as in Excel."""
    century = 0 if len(year) > 2 else 2000 if int(year) < 30 else 1900
    try:
        return datetime(century + int(year), int(month), int(day)).date().isoformat()
    except ValueError:
        return ""
