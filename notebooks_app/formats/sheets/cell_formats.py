"""What Excel's number formats mean for a key, in .xlsx and .xls alike."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache, partial

from notebooks_app.formats.sheets.grid import Cell, Kind
from notebooks_app.formats.sheets.numbers import number_cell

Format = Callable[[str], Cell]

_BUILT_IN = (
    {
        1: "0",
        2: "0.00",
        3: "0",
        4: "0.00",
        9: "0%",
        10: "0.00%",
        11: "0.00E+00",
        12: "?/?",
        13: "??/??",
        48: "0.0E+0",
    }
    | {37: "0", 38: "0", 39: "0.00", 40: "0.00", 5: "0", 6: "0", 7: "0.00", 8: "0.00"}
    | dict.fromkeys([*range(14, 18), 22, *range(27, 37), *range(50, 59)], "d-m-y")
    | dict.fromkeys([*range(18, 22), 45, 46, 47], "h:mm")
)


def format_of(number: int, codes: Mapping[int, str], from_1904: bool) -> Format:
    """`codes` has the formats that the file defines itself."""
    return _format(codes.get(number, _BUILT_IN.get(number, ""))[:255], from_1904)


@lru_cache(maxsize=256)
def _format(code: str, from_1904: bool) -> Format:
    """What a format code such as "£"#,##0.00 means for a key."""
    code = re.sub(r"[_*].", "", code.partition(";")[0])
    literal = r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([$£€¥₹°])'
    pattern = re.sub(rf"{literal}|\[(?![hms]+\])[^\]]*\]", "", code).lower().replace("general", "")
    if re.search("[dy]|mmm", pattern) or re.search("[hs]", pattern):
        return partial(_moment, is_date=bool(re.search("[dy]|mmm", pattern)), from_1904=from_1904)
    words = "".join("".join(groups) for groups in re.findall(literal, code)).strip(" ()-")
    is_before = bool(words) and bool(re.match(rf"(?:{literal}| )+[#0]", code))
    decimals = re.search(r"0\.?([0#]*)", pattern.replace(",", ""))
    return partial(
        number_cell,
        places=len(pattern.partition(".")[2].strip("% ")) if decimals else None,
        prefix=words if is_before else "",
        suffix="%" if "%" in pattern else f" {words}" if words and not is_before else "",
        is_fraction="/" in pattern,
        is_scientific="e+" in pattern,
    )


def _moment(stored: str, *, is_date: bool, from_1904: bool) -> Cell:
    try:
        days = float(stored)
        if is_date:
            start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
            return Cell((start + timedelta(days)).date().isoformat(), Kind.DATE)
        minutes, seconds = divmod(round(days * 86400), 60)
    except (ValueError, OverflowError):
        return Cell(stored, Kind.DATE)
    return Cell(f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else ""), Kind.TIME)
