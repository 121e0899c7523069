"""What a cell holds or a formula gives, and how it is written. A date or a time is a number of days."""

from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum, StrEnum

DIGITS = 15
# How a result with no characters is shown, since a blank would pass for no result.
EMPTY_TEXT = '""'
EPOCH = datetime(1899, 12, 30)
_LAST_DAY = 2_958_465
# Spreadsheets count a 29 February 1900, so their days and the calendar's agree only from March on.
FIRST_DAY = 61


class Kind(StrEnum):
    BLANK = "blank"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    BOOLEAN = "boolean"
    TEXT = "text"
    ERROR = "error"


class ErrorValue(Enum):
    DIV = "#DIV/0!"
    NA = "#N/A"
    NAME = "#NAME?"
    NULL = "#NULL!"
    NUM = "#NUM!"
    REF = "#REF!"
    VALUE = "#VALUE!"
    CALC = "#CALC!"


Scalar = float | str | bool | ErrorValue | None
Grid = list[list[Scalar]]
Result = Scalar | Grid


def snapped(number: float) -> float:
    """Without the noise beyond a spreadsheet's 15 digits."""
    return float(f"{number:.{DIGITS}g}") + 0.0


def number_text(number: float) -> str:
    """With no exponent, unless zeros would stand for digits that were lost, or be too many to count."""
    value = Decimal(repr(snapped(number))).normalize()
    is_whole_and_true = abs(number) < 2**53 and value == Decimal(number)
    return f"{value:f}" if -20 <= value.adjusted() < DIGITS or is_whole_and_true else f"{value:E}"


def days_of(moment: datetime) -> float:
    return (moment - EPOCH) / timedelta(days=1)


def written(value: Scalar, kind: Kind = Kind.NUMBER) -> str:
    """`kind` says whether a number is a date or a time."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case ErrorValue():
            return value.value
        case str():
            return value
    if kind is Kind.DATE and FIRST_DAY <= value <= _LAST_DAY:
        moment = EPOCH + timedelta(seconds=round(value * 86400))
        return moment.isoformat(" ").removesuffix(" 00:00:00").removesuffix(":00")
    if kind is Kind.TIME and 0 <= value < 400:
        minutes, seconds = divmod(round(value * 86400), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return number_text(value)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def as_grid(result: Result) -> Grid:
    return result if isinstance(result, list) else [[result]]


def error_in(result: Result) -> ErrorValue | None:
    return next((one for row in as_grid(result) for one in row if isinstance(one, ErrorValue)), None)
