"""A table in a document may lay out questions, hold the answer key, or be a question's own data."""

import re
from collections.abc import Iterator
from dataclasses import replace

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line
from notebooks_app.formats.roles import Role, named_role
from notebooks_app.formats.scripts import markdown_table

Cell = list[Line]

_LABEL = re.compile(
    r"(?:Q(?:uestion)? ?)?(\d{1,5})[.)]? ?(\(?[a-h]\)?)?|\(?([a-h])[.)]|\(([ivx]+)\)", re.IGNORECASE
)
_ALSO_OF_DATA = {"a", "back", "correct", "expected", "result"}


def table_lines(rows: list[list[Cell]], *, in_key: bool) -> list[Line]:
    rows = [row for row in rows if not all(line.is_empty for cell in row for line in cell)]
    if not rows:
        return []
    roles = [named_role(_text(cell))[0] for cell in rows[0]]
    if not in_key and _is_data(rows, roles):
        roles = []
    if Role.KEY in roles and _is_across(rows):
        return [Line("", "Answers")] * (not in_key) + list(_across(rows))
    if Role.KEY in roles or (
        Role.QUESTION in roles and any(_is_wordy(cell) for row in rows[1:] for cell in row)
    ):
        return list(_under_header(rows[1:], roles, in_key))
    if in_key and _is_across(rows):
        return list(_across(rows))
    if not in_key and all(map(_is_question_and_answer, rows)):
        return list(_under_header(rows, [Role.QUESTION, Role.KEY], in_key))
    if in_key or _lays_out(rows):
        return [line for row in rows for line in _row_lines(row, in_key)]
    lines = [line for row in rows for cell in row for line in cell]
    table = markdown_table([[_text(cell) for cell in row] for row in rows])
    figures = tuple(figure for line in lines for figure in line.figures)
    warnings = tuple(warning for line in lines for warning in line.warnings)
    return [Line(lines[0].where, f"\n{table}\n", figures, warnings, is_literal=True)]


def _text(cell: Cell) -> str:
    return " ".join(line.text.strip() for line in cell).strip()


def _is_wordy(cell: Cell) -> bool:
    return len(re.findall(r"\b[a-zA-Z]{2,}", _text(cell))) > 3 or bool(labels.LOOKS_ASKED.search(_text(cell)))


def _is_data(rows: list[list[Cell]], roles: list[Role]) -> bool:
    """A question's own table may have a header such as Result, A or Answer too."""
    if Role.QUESTION in roles and any(_is_wordy(cell) for row in rows[1:] for cell in row):
        return False
    names = {_text(cell).lower().removesuffix("s") for cell in rows[0]}
    if not names & {"question", "problem", "q"} and not any(
        role is Role.KEY and _text(cell).lower().removesuffix("s") not in _ALSO_OF_DATA
        for role, cell in zip(roles, rows[0], strict=True)
    ):
        return True
    return roles[0] is Role.KEY and not {Role.QUESTION, Role.NUMBER} & {*roles}


def _is_question_and_answer(row: list[Cell]) -> bool:
    if len(row) != 2 or not labels.ASKED_IN_WORDS.search(_text(row[0])):
        return False
    answer = _text(row[1])
    is_next = labels.ASKED_IN_WORDS.search(answer) or labels.numbered(answer) or labels.lettered(answer)
    return bool(answer) and not is_next and not re.search(r"\bmarks?\b|^[(\[]\d+[)\]]$", answer)


def _lays_out(rows: list[list[Cell]]) -> bool:
    cells = [cell for row in rows for cell in row]
    texts = [line.text.strip() for cell in cells for line in cell]
    has_label = any(labels.numbered(text) or labels.lettered(text) for text in texts)
    has_number = any(len(row) > 1 and _LABEL.fullmatch(_text(row[0])) and _is_wordy(row[1]) for row in rows)
    return has_label or has_number or len(cells) == 1 or all(_is_wordy(row[0]) for row in rows)


def _is_across(rows: list[list[Cell]]) -> bool:
    """Numbers along one row, and their answers in the next."""
    texts = [_text(cell).strip(".Q") for cell in rows[0]]
    numbers = [int(text) for text in texts[1:] if text.isdecimal() and len(text) < 6]
    return (
        len(rows) % 2 == 0
        and len(texts) > 2
        and len(numbers) == len(texts) - 1
        and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        and texts[0] in {str(numbers[0] - 1), *filter(lambda text: not text.isdecimal(), texts[:1])}
    )


def _across(rows: list[list[Cell]]) -> Iterator[Line]:
    for numbers, answers in zip(rows[::2], rows[1::2], strict=True):
        for number, answer in zip(numbers, answers, strict=False):
            if label := _label(number):
                yield from _labelled(label, answer)


def _label(cell: Cell) -> str:
    if not (match := _LABEL.fullmatch(_text(cell))):
        return ""
    part = (match[2] or match[3] or match[4] or "").strip("()").lower()
    return " ".join(filter(None, [match[1] and f"{match[1]}.", part and f"({part})"]))


def _labelled(label: str, cell: Cell) -> Cell:
    first, *others = [line for line in cell if not line.is_empty] or cell[:1] or [Line("", "")]
    if first.is_literal:
        return [Line(first.where, label), first, *others]
    return [replace(first, text=f"{label} {first.text.strip()}".strip()), *others]


def _row_lines(row: list[Cell], in_key: bool) -> Iterator[Line]:
    """A cell with only a number labels the next. In a key, 1 | 42 | 2 | 17 is two answers."""
    label = ""
    for index, cell in enumerate(row):
        found = _label(cell)
        if (
            found
            and index + 1 < len(row)
            and (not label or (found.startswith("(") and "(" not in label))
            and (in_key or index == 0 or not _text(cell).isdecimal() or _is_wordy(row[index + 1]))
        ):
            label = f"{label} {found}".strip()
        elif not all(line.is_empty for line in cell):
            yield from _labelled(label, cell)
            label = ""
        elif in_key:
            label = ""


def _under_header(rows: list[list[Cell]], roles: list[Role], in_key: bool) -> Iterator[Line]:
    asked = [index for index, role in enumerate(roles) if role is Role.QUESTION]
    question = next(
        (
            index
            for index in asked
            if not all(_label(row[index]) for row in rows if len(row) > index and _text(row[index]))
        ),
        None,
    )
    if question is None or in_key:
        yield from [Line("", "Answers")] * (not in_key)
        kept = [
            index
            for index, role in enumerate(roles)
            if index != question and (role in {Role.KEY, Role.NUMBER, Role.PART, Role.QUESTION} or index == 0)
        ]
        for row in rows:
            yield from _row_lines([row[index] for index in kept if index < len(row)], in_key=True)
        return
    for number, row in enumerate(rows, 1):
        if len(row) <= question:
            yield from (replace(line, is_heading=True) for cell in row for line in cell)
            continue
        text = _text(row[question])
        label = " ".join(filter(None, map(_label, row[:question])))
        is_labelled = label or labels.numbered(text) or labels.lettered(text)
        yield from _labelled(label if is_labelled else f"{number}.", row[question])
        for index, cell in enumerate(row):
            if index < len(roles) and roles[index] is Role.KEY and _text(cell):
                answer = _labelled("Answer:", cell)
            elif index != question:
                answer = [replace(line, text="") for line in cell if line.figures or line.warnings]
            else:
                answer = []
            yield from answer
