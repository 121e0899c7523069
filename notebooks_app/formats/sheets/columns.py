"""Finds a sheet's header, and guesses what each column holds."""

import re
from itertools import pairwise

from notebooks_app.formats.reading import Choices, Column, Layout, excerpt
from notebooks_app.formats.roles import Role, named_role
from notebooks_app.formats.sheets.grid import MOST_COLUMNS, Grid, Row, column_letter

NUMBER = re.compile(r"(?:Q ?)?(\d{1,6})[.)]? ?(?:\(?([a-z])\)?\.? ?(?:\(?([ivx]{1,4})\)?)?)?", re.IGNORECASE)

_HEADER_WITHIN = 30
_SAMPLE_ROWS = 200
_MENTIONS = {
    Role.QUESTION: r"question|problem|exercise",
    Role.KEY: r"answer|\bkey\b|result|^(?:correct|expected)\b|^value$",
}
_NOT_ITSELF = r"type|format|level|title|name|student|pupil|your|wrong|incorrect|mark|score"


def layout(grid: Grid, index: int, choices: Choices, *, is_read: bool = True) -> Layout:
    header_row = dict(choices.header_rows).get(index)
    header = (
        _header(grid)
        if header_row is None
        else next((row for row in grid.rows if row.number == header_row), None)
    )
    header_row = (header.number if header else 0) if header_row is None else header_row
    body = [row for row in grid.rows if row.number > header_row][:_SAMPLE_ROWS]
    indexes = sorted({column for row in [*body, *filter(None, [header])] for column in row.cells})[
        :MOST_COLUMNS
    ]
    samples = {column: [row.text(column) for row in body if column in row.cells] for column in indexes}
    headers = {column: header.text(column).strip("*") if header else "" for column in indexes}
    roles = _roles(headers, samples)
    for sheet, column, role in choices.columns:
        if sheet == index and column in headers:
            roles[column] = Role(role)
    columns = tuple(
        Column(
            column,
            column_letter(column),
            headers[column],
            excerpt("".join(samples[column][:1]), 60),
            roles.get(column, Role.NONE),
        )
        for column in indexes
    )
    return Layout(index, grid.name, dict(choices.sheets).get(index, is_read), header_row, columns)


def names_questions(grid: Grid) -> bool:
    header = _header(grid)
    return header is not None and _score(header) > 0


def _header(grid: Grid) -> Row | None:
    rows = grid.rows[:_HEADER_WITHIN]
    best = max(rows, key=_score, default=None)
    # A lone "Questions" above rows of several cells is a title.
    if best and _score(best) and (len(best.cells) > 1 or all(len(row.cells) < 2 for row in rows)):
        return best
    # Headers of the teacher's own are short words, above rows that have numbers in them.
    first, *others = [row for row in rows if len(row.cells) > 1] or [Row(0, {})]
    is_words = all(
        len(cell.text) < 30 and not re.search(r"[\d?=]", cell.text) for cell in first.cells.values()
    )
    return first if others and is_words else None


def _score(row: Row) -> int:
    texts = [cell.text.strip("*") for cell in list(row.cells.values())[:MOST_COLUMNS]]
    roles = {_role(text, loosely=len(texts) > 1)[0] for text in texts}
    if Role.QUESTION not in roles and (
        Role.KEY not in roles or any(re.search(r"[\d?]", text) for text in texts)
    ):
        return 0
    if len(roles - {Role.NONE}) < 2 and any(
        re.fullmatch(r"[\d.,/]+|(?:\S+ ){2,}\S*[.?]", text) for text in texts
    ):
        return 0  # A question whose answer, or whose topic, happens to be a header's name.
    return len(roles - {Role.NONE}) + (Role.QUESTION in roles)


def _role(header: str, *, loosely: bool = True) -> tuple[Role, int]:
    role, rank = named_role(header)
    if (
        role is Role.NONE
        and loosely
        and len(header) < 40
        and not re.search(rf"\?|\d|\.$|{_NOT_ITSELF}", header, re.I)
    ):
        return next(
            ((role, 99) for role, words in _MENTIONS.items() if re.search(words, header, re.I)), (role, rank)
        )
    return role, rank


def _roles(headers: dict[int, str], samples: dict[int, list[str]]) -> dict[int, Role]:
    named = {column: _role(header) for column, header in headers.items()}
    if {"a", "b", "c"} <= {header.lower() for header in headers.values()}:
        named |= {column: (Role.CHOICE, 0) for column in headers if re.fullmatch("[a-fA-F]", headers[column])}
    columns: dict[Role, int] = {}
    roles: dict[int, Role] = {}
    for column, (role, _rank) in sorted(named.items(), key=lambda pair: pair[1][1]):
        if role is Role.QUESTION and _is_numbering(samples[column]):
            role = Role.NUMBER
        if role in {Role.TAGS, Role.CHOICE} or (role is not Role.NONE and role not in columns):
            roles[column], columns[role] = role, column
    # To most teachers a "Unit" is a unit of work.
    if Role.UNIT in columns and any(
        re.search(r"^\d|[a-z]{3} \d|^[A-Z][a-z]{4}", text) for text in samples[columns[Role.UNIT]]
    ):
        roles[columns.pop(Role.UNIT)] = Role.TAGS
    free = [column for column in headers if column not in roles and samples[column]]
    if Role.QUESTION not in columns and free and not {Role.NUMBER, Role.KEY} <= columns.keys():
        question = max(free, key=lambda column: sum(map(_wordiness, samples[column])))
        roles[question] = Role.QUESTION
        others = [column for column in free if column != question]
        before = [column for column in others if column < question]
        if before and _is_numbering(samples[before[0]]):
            roles[before.pop(0)] = Role.NUMBER
        after = [column for column in others if column > question]
        keys = [
            column for column in after or before if any(re.search(r"\d", text) for text in samples[column])
        ] or after
        if keys and Role.KEY not in columns:
            roles[keys[0]] = Role.KEY
    return roles


def _wordiness(text: str) -> int:
    return (
        min(len(text), 60)
        + 40 * ("?" in text)
        + 10 * bool(re.search(r"\d.*[-+×÷*=].*\d|\d.* .* ", text[:200]))
    )


def _is_numbering(texts: list[str]) -> bool:
    found = [int(match[1]) for text in texts if (match := NUMBER.fullmatch(text))]
    steps = [later - earlier for earlier, later in pairwise(sorted(found))]
    return len(found) > 0.7 * len(texts) and sum(step in {0, 1} for step in steps) >= len(steps) / 2
