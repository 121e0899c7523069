"""What changed in a program after a teacher rewrote one of its steps."""

from dataclasses import dataclass

from progressive.loop import Round
from progressive.program.editing import Row, outline
from progressive.program.execution import Value


@dataclass(frozen=True)
class Changes:
    """`dropped` are the old rows from the edit on that the new program does not repeat."""

    new: list[Row]
    dropped: list[Row]
    old_answer: Value | None


def changes(old: Round, new: Round) -> Changes | None:
    if not (new.edit and old.execution and new.execution):
        return None
    before, after = outline(old.program, old.execution), outline(new.program, new.execution)
    was, now = set(map(_content, before)), set(map(_content, after))
    return Changes(
        [row for row in after if _content(row) not in was],
        [row for row in before if _content(row) not in now],
        old.answer,
    )


def _content(row: Row) -> tuple[object, ...]:
    return row.words, row.statement.code, row.step and row.step.value
