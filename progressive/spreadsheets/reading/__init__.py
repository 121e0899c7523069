"""Reads a table from pasted text, a CSV or an XLSX file, or rows of JSON. Its first row is row 1."""

import codecs
import re
from collections.abc import Sequence

from progressive.limits import UPLOAD_BYTES
from progressive.sandbox import SandboxError, shared_sandbox
from progressive.spreadsheets.reading import xlsx
from progressive.spreadsheets.reading.delimited import split_cells
from progressive.spreadsheets.reading.spelling import Habits, respelt
from progressive.spreadsheets.table import BadTable, Table

_WORKBOOK_SECONDS = 10.0
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["cp1252", "cp1250", "cp1251", "utf_16", "utf_16_le", "utf_32"]


def read_table(text: str, *, decimal_comma: bool | None = None, day_first: bool | None = None) -> Table:
    """The options settle what the table itself leaves open, as 1.234 and 01/02/2024. Raises `BadTable`."""
    _check_bytes(len(text))
    rows, separator = split_cells(text)
    return respelt(Table.of(rows), Habits(decimal_comma, day_first, separator))


def read_rows(rows: Sequence[Sequence[str]]) -> Table:
    """From cells that are apart already. Raises `BadTable`."""
    return respelt(Table.of(rows), Habits())


def read_table_file(
    data: bytes, *, decimal_comma: bool | None = None, day_first: bool | None = None
) -> Table:
    """CSV or XLSX, whatever its name. Of a workbook, the first sheet in use. Raises `BadTable`."""
    _check_bytes(len(data))
    if data.startswith(b"PK\x03\x04"):
        try:
            table = Table(shared_sandbox().call(xlsx.rows_in, data, seconds=_WORKBOOK_SECONDS))
        except SandboxError as error:
            raise BadTable("The workbook is too large to read. Copy the table into a new one.") from error
    elif data.startswith(_OLD_OFFICE):
        raise BadTable("This is an old Excel file, or it has a password. Save it as XLSX or CSV, with none.")
    else:
        table = read_table(_decoded(data), decimal_comma=decimal_comma, day_first=day_first)
    if not table:
        raise BadTable("The file holds no table. Choose one that has something in its cells.")
    return table


def _check_bytes(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise BadTable(
            f"The table is larger than {UPLOAD_BYTES >> 20} MB, which is the limit. Keep less of it."
        )


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    text = data.decode("utf-8-sig", "replace")
    if re.search("[\0\ufffd]", text) and not data.startswith(codecs.BOM_UTF8):
        text = data.decode("cp1252", "replace")
        # A few signs such as £ and é are too little for the detector, which takes them for another alphabet.
        if re.search("[\0\ufffd]|[À-ÖØ-öø-ÿ]{4}", text):
            text = str(from_bytes(data, cp_isolation=_ENCODINGS).best() or "\0")
    if (
        re.search("[\0-\x08]", text.rstrip("\0")[:4000])
        or (not text.strip("\0") and text)
        or text[:5] == "%PDF-"
    ):
        raise BadTable("This is not a CSV or XLSX file. Save the table as one of those.")
    return text
