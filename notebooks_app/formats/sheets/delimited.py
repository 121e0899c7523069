"""The cells of a CSV or TSV file, of rows pasted from a spreadsheet, or of a Markdown table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from notebooks_app.formats.lists import labels
from notebooks_app.formats.roles import Role, named_role
from notebooks_app.formats.sheets.grid import MOST_COLUMNS, Cell, Grid, Kind, Row, check_width
from notebooks_app.formats.source import Source
from notebooks_app.formats.tables import unguarded

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'^"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_LABEL = re.compile(r"Q?\(?\d+[.)]?|\(?[a-z][.)]")
_NO_SEPARATOR = "\x1f"


def separator(source: Source) -> str:
    """The separator of a table, or "" if the text is not one."""
    if declared := _DECLARED.match(source.text):
        return declared[1]
    lines = source.text[:200_000].split("\n")
    samples = {mark: list(islice(filter(any, _rows(lines, mark)), _SAMPLE_ROWS)) for mark in _SEPARATORS}
    if source.suffix not in {".csv", ".tsv"}:
        return _separator_in_text(lines, samples)
    named = {mark: max(map(_named_columns, rows[:30]), default=0) for mark, rows in samples.items()}
    if named[best := max(named, key=lambda mark: named[mark])] > 1:
        return best
    # Commas are common inside questions, so they must fit the better to win.
    best = max("\t;,", key=lambda mark: _evenness(samples[mark]) + (0 if mark == "," else 0.15))
    has_lone_header = any(line.strip('" ').lower() in {"question", "problem"} for line in lines[:30])
    if _evenness(samples[best]) > 0.5 and not has_lone_header:
        return best
    is_list = any(labels.split_answer(line.strip())[1] for line in lines[:_SAMPLE_ROWS])
    return _NO_SEPARATOR if samples[best] and not is_list else ""


def _separator_in_text(lines: list[str], samples: dict[str, list[list[str]]]) -> str:
    """Text that does not claim to be a table must have a header above any list, or tabs in most rows."""
    above = sum(map(bool, takewhile(lambda line: not labels.numbered(line.strip()), lines[:30])))
    for mark, rows in samples.items():
        if max(map(_named_columns, rows[:above]), default=0) > (1 if mark == "\t" else 2):
            return mark
    if any(
        labels.split_answer(line.strip())[1] is not None or labels.key_heading(line) is not None
        for line in lines
    ):
        return ""
    # Word pastes a list with a tab after each label, and between questions that stand side by side.
    if any(re.search(r"^\d+[.)]\s.*\S\s*\t\d+[.)]\s", line) for line in lines):
        return ""
    rows = [list(filter(None, row[1:] if _LABEL.fullmatch(row[0]) else row)) for row in samples["\t"]]
    return "\t" if _evenness(rows) > 0.7 else ""


def grid(source: Source, mark: str = "") -> Grid:
    mark = mark if mark and not _DECLARED.match(source.text) else separator(source) or _NO_SEPARATOR
    found = Grid(is_delimited=True)
    lines = _DECLARED.sub("", source.text, 1).split("\n")
    check_width(max(line.count(mark) for line in lines))
    for number, row in enumerate(_rows(lines, mark), 1):
        check_width(len(row))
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
        reader, used = csv.reader(remaining, delimiter=mark, strict=True, skipinitialspace=True), 0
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
    pattern = rf'\s*"(.{{0,10000}}?)"\s*(?:{separator}|$)|(?!$)([^{separator}]*)(?:{separator}|$)'
    cells = islice(re.finditer(pattern, re.sub(" {40,}", " ", line)), MOST_COLUMNS)
    return [(cell[2] if cell[1] is None else cell[1].replace('""', '"')).strip() for cell in cells]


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
