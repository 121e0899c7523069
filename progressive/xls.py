"""The values in an old Excel file, read in a worker: on a bad file, calamine can take any memory or crash.

It is in this package because a worker runs no other's code.
"""

import io
from datetime import date, time, timedelta

from progressive.sandbox import unmetered

Value = tuple[int, int, str, str]  # Its row, column, kind and text.
Sheet = tuple[str, bool, list[Value]]  # Its name, whether it is hidden, and its values.


def sheets_in(data: bytes) -> list[Sheet] | None:
    """None if the file cannot be read."""
    with unmetered():
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                cells = [
                    (y, x, *_typed(value))
                    for y, row in enumerate(rows)
                    for x, value in enumerate(row)
                    if value != ""
                ]
                sheets.append((sheet.name, sheet.visible != SheetVisibleEnum.Visible, cells))
    except CalamineError:
        return None
    return sheets


def _typed(value: object) -> tuple[str, str]:
    match value:
        case bool():
            return "TEXT", str(value).lower()
        case int() | float():
            return "NUMBER", repr(value)
        case date():
            return "DATE", value.isoformat()[:10]
        case time():
            return "TIME", f"{value.hour}:{value:%M:%S}".removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return "TIME", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return "TEXT", str(value)
