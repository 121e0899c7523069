"""The cells of a CSV or TSV file, of rows pasted from a spreadsheet, or of a Markdown table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from notebooks_app.formats.lists import labels
from notebooks_app.formats.roles import Role, named_role
from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row
from notebooks_app.formats.source import Source
from notebooks_app.formats.tables import unguarded

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_NO_SEPARATOR = "\x1f"


def separator(source: Source) -> str:
    """The separator of a table, or "" if the text is not one."""
    if declared := _DECLARED.match(source.text):
        return declared[1]
    lines = source.text[:200_000].split("\n")
    samples = {
        mark: [row for row in islice(_rows(lines, mark), 10 * _SAMPLE_ROWS) if any(row)][:_SAMPLE_ROWS]
        for mark in _SEPARATORS
    }
    named = {
        mark: max((_named_columns(row) for row in rows[:30]), default=0) for mark, rows in samples.items()
    }
    is_named_so = source.suffix in {".csv", ".tsv"}
    best = max(_SEPARATORS, key=lambda mark: named[mark])
    numbered = sum(
        bool((label := labels.numbered(line.strip())) and label.rest) for line in lines[:_SAMPLE_ROWS]
    )
    if named[best] > 1 and (is_named_so or best != "|" or not numbered):
        return best
    if is_named_so and any(named_role(line.strip('" '))[0] is Role.QUESTION for line in lines[:30]):
        return _NO_SEPARATOR
    best = max(_SEPARATORS[:3], key=lambda mark: _evenness(samples[mark]) + (0.15 if mark != "," else 0))
    if is_named_so:
        return best if _evenness(samples[best]) > 0.5 else _NO_SEPARATOR if len(samples[best]) else ""
    # "1.<tab>Find x" is a list as Word pastes it, and no table.
    rows = [
        [cell for cell in row if not re.fullmatch(r"Q?\(?(?:\d+|[a-z])[.)]|\d+\t?", cell)]
        if len(row) == 2 and not re.search(r"[a-zA-Z]{2}|\d ?[-+×*/] ?\d", row[0])
        else row
        for row in samples["\t"]
    ]
    has_answers = any(
        labels.split_answer(line.strip())[1] is not None or labels.key_heading(line) is not None
        for line in lines[:2000]
    )
    return "\t" if _evenness([list(filter(None, row)) for row in rows]) > 0.7 and not has_answers else ""


def grid(source: Source, mark: str = "") -> Grid:
    mark, found = mark or separator(source), Grid(is_delimited=True)
    for number, row in enumerate(_rows(_DECLARED.sub("", source.text, 1).split("\n"), mark), 1):
        if not (mark == "|" and re.fullmatch(r"[-: ]+", "".join(row))):
            found.add(
                Row(number, {index: _cell(text) for index, text in enumerate(row) if text}, width=len(row))
            )
    return found


def _cell(text: str) -> Cell:
    """An apostrophe or ="…" is how people keep a spreadsheet from changing a value."""
    kept = re.fullmatch(r"""="(.*)"|'(\d[\d/:.,E+ -]*)""", text)
    plain = kept[kept.lastindex or 0] if kept else unguarded(text)
    return Cell(plain, Kind.UNTYPED if plain == text else Kind.TEXT)


def _rows(lines: list[str], mark: str) -> Iterator[list[str]]:
    """A stray quotation mark spoils no row but its own, where the usual reading would swallow those below."""
    start = 0
    while start < len(lines):
        remaining = (f"{lines[index]}\n" for index in range(start, len(lines)))
        reader, used = csv.reader(remaining, delimiter=mark, strict=True, skipinitialspace=mark != " "), 0
        try:
            for row in reader:
                used = reader.line_num
                yield [cell.strip() for cell in row]
            return
        except csv.Error:
            yield _loose_row(lines[start + used], mark)
            start += used + 1


def _loose_row(line: str, mark: str) -> list[str]:
    separator = re.escape(mark)
    cells = re.findall(rf'\s*"(.{{0,10000}}?)"\s*(?:{separator}|$)|([^{separator}]*)(?:{separator}|$)', line)
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in cells[:-1] or cells]


def _named_columns(row: list[str]) -> int:
    """How many columns a header names. A line of prose, cut at its commas, has long pieces."""
    roles = {named_role(cell.strip("*"))[0] for cell in row[:100]}
    if not roles & {Role.QUESTION, Role.KEY} or any(len(cell) > 60 for cell in row):
        return 0
    return len(roles - {Role.NONE}) + (Role.QUESTION in roles and sum(map(bool, row)) > 1)


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(1, len(rows))
