"""A spreadsheet's number as its author meant it, and the signs that a spreadsheet has changed a key."""

import re
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from fractions import Fraction

from django.utils.translation import gettext as _

from notebooks_app.formats.reading import excerpt
from notebooks_app.formats.sheets.grid import Cell, Kind
from notebooks_app.formats.tables import LOOKS_CUT

_KEPT_DIGITS = 15
_MONTH = (
    r"(?:jan|janv|jän|ene|gen|feb|f[eé]vr?|m[aä]r|mars|mrz|mrt|a[pvb]r|ma[yig]|mei|jun|juin|giu|jul|juil|lug|aug|ago|août"
    r"|sept?|set|o[ck]t|ott|out|nov|d[eéi][cz])\.?"
)
_DATE = re.compile(
    rf"\d\d?(?:[-/]|\. ?){_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/]\d{{1,4}}|0\d {_MONTH}|\d\d?月\d\d?日"
    r"|(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d|(?:19|20)\d\d([-/])\d\d?\2\d\d?)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_SHORT_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPELT_DATE = re.compile(
    rf"\d\d? {_SHORT_MONTH}(?:[a-z]* \d{{4}})?|{_SHORT_MONTH}(?: \d\d?|[a-z]* \d\d?, \d{{4}})", re.IGNORECASE
)
_ABOUT_DAYS = re.compile(
    rf"days?\b|\b(?:date|week|month|when (?:is|was|will)\b)|\d(?:st|nd|rd|th)? (?:of )?{_SHORT_MONTH}",
    re.IGNORECASE,
)
_SHORTENED = re.compile(r"-?\d(?:[.,]\d+)?E\+(?:1[1-9]|[2-9]\d|\d{3})")
_ERROR = re.compile(r"#(?:[A-Z/0]{3,8}[!?]|N/A|NV)|#{3,}|Err:\d+")
_ASKS_FOR_DATE = re.compile(r"\b(?:what|which)(?: is| was| will be)?(?: the)? date\b", re.IGNORECASE)
_ASKS_FOR_TIME = re.compile(r"\b(?:time|clock|when|how long)\b|\d:\d\d", re.IGNORECASE)


def number_cell(
    stored: str,
    *,
    places: int | None = None,
    prefix: str = "",
    suffix: str = "",
    is_fraction: bool = False,
    is_scientific: bool = False,
) -> Cell:
    """`places` is how many decimals the cell shows. They count only where the value has no end of its own."""
    try:
        value = Decimal(f"{float(stored):.{_KEPT_DIGITS}g}").normalize()
    except (ValueError, InvalidOperation):
        return Cell(stored, Kind.ERROR)
    if not value.is_finite():
        return Cell(stored, Kind.ERROR)
    digits = len(value.as_tuple().digits)
    if is_scientific and digits < _KEPT_DIGITS - 3:
        return Cell(f"{value:e}".replace("+", ""), Kind.NUMBER)
    if value.adjusted() >= _KEPT_DIGITS:
        return Cell(f"{value:E}", Kind.CUT)
    if is_fraction and abs((ratio := Fraction(value).limit_denominator(10_000)) - Fraction(value)) < 1e-13:
        return Cell(str(ratio), Kind.NUMBER)
    if suffix == "%":
        value = value.scaleb(2)
    if digits == _KEPT_DIGITS and value != value.to_integral():
        if places is None or value.adjusted() + 1 + places >= _KEPT_DIGITS:
            return Cell(f"{value:f}", Kind.CUT)
        value = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    text = f"{abs(value):f}"
    if (prefix or suffix not in {"", "%"}) and places and len(text.partition(".")[2]) < places:
        text = f"{abs(value):.{places}f}"
    return Cell(f"{'-' if value < 0 else ''}{prefix}{text}{suffix}", Kind.NUMBER)


def fault_in(cell: Cell, question: str = "") -> str:
    """Why the cell cannot be trusted as a key, or "" if it can."""
    kind = _kind_from_text(cell.text) if cell.kind is Kind.UNTYPED else cell.kind
    if cell.kind is Kind.TEXT and _DATE.fullmatch(cell.text):
        kind = Kind.DATE  # Changed in one sheet, and then copied as text to another.
    if _SPELT_DATE.fullmatch(cell.text) and not _ABOUT_DAYS.search(question):
        kind = Kind.DATE
    match kind:
        case Kind.DATE if not (cell.kind is not Kind.DATE and _ASKS_FOR_DATE.search(question)):
            reason = _("“%s” is a date, probably a fraction such as 3/4 that the spreadsheet changed.")
        case Kind.TIME if "ratio" in question.lower() or not _ASKS_FOR_TIME.search(question):
            reason = _("“%s” is a time, probably a ratio such as 3:4 that the spreadsheet changed.")
        case Kind.CUT:
            reason = _("“%s” may have lost digits, since a spreadsheet keeps only 15 digits of a number.")
        case Kind.TEXT if re.fullmatch(r"\([$£€]?\d+(?:\.\d+)?\)", cell.text):
            return (
                _("“%s” may be a negative number. Type it with a minus sign, or with no brackets.")
                % cell.text
            )
        case Kind.ERROR:
            reason = _("“%s” is a spreadsheet's error.")
        case Kind.UNCALCULATED:
            return _(
                "The formula %s has no value yet. Open the file in a spreadsheet and save it."
            ) % excerpt(cell.text)
        case _:
            return ""
    return f"{reason % excerpt(cell.text)} " + _("Format the cell as text, and type it again.")


def _kind_from_text(text: str) -> Kind:
    if _DATE.fullmatch(text):
        return Kind.DATE
    if re.fullmatch(r"0\d:\d\d(?::00)?|\d\d?:\d\d:00(?: [AP]M)?", text):
        return Kind.TIME
    if _SHORTENED.fullmatch(text) or LOOKS_CUT.fullmatch(re.sub(r"[.,]00?$|[, ]", "", text)):
        return Kind.CUT
    return Kind.ERROR if _ERROR.fullmatch(text) else Kind.TEXT
