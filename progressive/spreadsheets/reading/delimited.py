"""Splits text into cells: CSV, rows pasted from a spreadsheet, or a Markdown table."""

import csv
import io
import re

from progressive.spreadsheets.table import BadTable, check_size

# On a tie the earlier wins: commas are common inside cells.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([\t;|,])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'(?:^|(?<=[\t;|, ]))"[^"]*(?:""[^"]*)*"', re.MULTILINE)
_RULE = re.compile(r"^[ |:]*-[-: ]*\|[-|: ]*(?:\n|\Z)", re.MULTILINE)
_ONE_NUMBER = re.compile(r"[^\w,]*\d[\d.]*(?:,\d+|(?:,\d{3})+(?:\.\d+)?)[^\w,]*")
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARS = 20_000


def split_cells(text: str) -> tuple[list[list[str]], str]:
    """The rows, and what parted their cells. Raises `BadTable`."""
    text = visible(text).rstrip("\n")
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text[:_SAMPLE_CHARS])
    if separator == "|":
        lines = [line.strip() for line in _RULE.sub("", text, 1).strip().split("\n")]
        if all(line.startswith("|") for line in lines):
            lines = [line[1:] for line in lines]
        text = "\n".join(lines)
    elif separator == " ":
        text, separator = re.sub(" {2,}", "\t", re.sub("(?m)^ +", "", text)), "\t"
    return _rows(text, separator), separator


def visible(text: str) -> str:
    """With plain line ends, and without characters that nobody can see or store."""
    return _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def _separator(sample: str) -> str:
    lines = [line for line in _QUOTED.sub("x", sample).split("\n") if line.strip(" ")] or [""]
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    if best == "," and "," not in lines[0] and all(_ONE_NUMBER.fullmatch(one) for one in lines if "," in one):
        return _NO_SEPARATOR
    if counts["\t"] * 2 >= len(lines):
        return "\t"
    if counts[best] * 2 > len(lines) or (counts[best] and best in lines[0]):
        return best
    widths = {len(re.split(" {2,}", line.strip())) for line in lines}
    return " " if len(widths) == 1 and widths != {1} and len(lines) > 1 else _NO_SEPARATOR


def _rows(text: str, separator: str) -> list[list[str]]:
    # Spaces after a tab are the cell's own, as a spreadsheet copies them.
    skips = separator not in ("\t", _NO_SEPARATOR)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=skips)
    rows: list[list[str]] = []
    try:
        for number, row in enumerate(reader, 1):
            while row and not row[-1].strip():
                row.pop()
            if row:
                check_size(number, len(row))
                rows += [*[[]] * (number - 1 - len(rows)), row]
    except csv.Error as error:
        raise _unclosed(len(rows) + 1) from error
    if text.count('"') % 2 and rows and "\n" in rows[-1][-1]:
        raise _unclosed(len(rows))
    return rows


def _unclosed(row: int) -> BadTable:
    return BadTable(f"Row {row} has a quotation mark that is never closed, or a very long cell. Correct it.")
