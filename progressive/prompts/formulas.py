"""The conversations that ask for a spreadsheet formula, or for the question that one answers.

The table comes before the question, so that a local model reads it once for all that it is asked about it.
"""

import tomllib
from collections.abc import Iterator
from functools import cache

from progressive.backends.base import Message
from progressive.prompts import text
from progressive.spreadsheets import Kind, Table, read_table

# A small model's context is short, and a formula needs the table's layout more than its values.
_MOST_CELLS, _FEWEST_ROWS, _LAST_ROWS = 150, 6, 2
_CELL_CHARS = 60


def formula_messages(table: Table, question: str) -> tuple[Message, ...]:
    messages = [Message("system", _wording()["solve"])]
    for shown, asked, formula in _examples():
        messages += [Message("user", _lines(outline(shown), asked)), Message("assistant", formula)]
    return (*messages, Message("user", _lines(outline(table) or _wording()["no_table"], question)))


def describing_messages(table: Table, formula: str) -> tuple[Message, ...]:
    messages = [Message("system", _wording()["describe"])]
    for shown, asked, example in _examples():
        messages += [Message("user", _lines(_brief(shown), example)), Message("assistant", asked)]
    return (*messages, Message("user", _lines(_brief(table), formula)))


def outline(table: Table) -> str:
    """Its rows, or the first and last of many, and then where each column's values are."""
    if not table:
        return ""
    rows = [
        f"{number}|{'|'.join(_short(cell.text) for cell in row).rstrip('|')}"
        for number, row in enumerate(table.cells, 1)
    ]
    if len(rows) > (most := max(_FEWEST_ROWS, _MOST_CELLS // table.width)):
        rows = [*rows[: most - _LAST_ROWS], "...", *rows[-_LAST_ROWS:]]
    return _lines("|".join(["Row", *table.letters]), *rows, _legend(table))


def _brief(table: Table) -> str:
    return _legend(table) or outline(table)


def _legend(table: Table) -> str:
    return ", ".join(_columns(table) if table.has_headings else _labelled(table))


def _columns(table: Table) -> Iterator[str]:
    for heading, *cells in zip(*table.cells, strict=True):
        filled = [cell.address for cell in cells if cell.text]
        if heading.text and filled:
            yield f"{_short(heading.text)} is {':'.join(dict.fromkeys([cells[0].address, filled[-1]]))}"


def _labelled(table: Table) -> Iterator[str]:
    """A few values, each with its name on its left."""
    if table.width == 2 and table.height <= 2 * _FEWEST_ROWS:
        for label, cell in table.cells:
            if label.kind is Kind.TEXT and cell.text:
                yield f"{_short(label.text)} is {cell.address}"


def _short(words: str) -> str:
    words = words.replace("\n", " ")
    return words if len(words) <= _CELL_CHARS else f"{words[:_CELL_CHARS]}..."


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


@cache
def _wording() -> dict[str, str]:
    return dict(tomllib.loads(text("formulas.toml"))["wording"])


@cache
def _examples() -> list[tuple[Table, str, str]]:
    """An example with no table of its own is about the one before."""
    examples = tomllib.loads(text("formulas.toml"))["examples"]
    return [(read_table(one.get("table", "")), one["question"], one["formula"]) for one in examples]
