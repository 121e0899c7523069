"""Rewriting one step's comment, so that the model writes the program again from there (PInG)."""

import re
from dataclasses import dataclass

from progressive.program.execution import Execution, Step
from progressive.program.statements import Statement, statements

_LEADING_COMMENTS = re.compile(r"\A(?:[ \t]*(?://.*)?\n)+")


@dataclass(frozen=True)
class StepEdit:
    """`opening` is the program above the step, byte for byte, and then the teacher's words as a comment."""

    line: int
    was: str
    words: str
    opening: str


@dataclass(frozen=True)
class Row:
    """A statement as a teacher reads it. One in a loop, or one that was never reached, has no `step`."""

    statement: Statement
    step: Step | None = None
    number: int = 0

    @property
    def words(self) -> str:
        return self.step.words if self.step else self.statement.words


def outline(program: str, execution: Execution) -> list[Row]:
    """The steps in the order that they ran, each followed by the statements that left no step."""
    found = statements(program)
    if not found:
        return []
    rows = [
        Row(_statement_of(step, program, found), step, number)
        for number, step in enumerate(execution.steps, 1)
    ]
    stepped = {row.statement for row in rows}
    followers: dict[Statement | None, list[Row]] = {}
    previous = None
    for statement in found:
        if statement in stepped:
            previous = statement
        elif not statement.quiet and (statement.depth or execution.error):
            followers.setdefault(previous, []).append(Row(statement))
    ordered = followers.pop(None, [])
    for row in rows:
        ordered += [row, *followers.pop(row.statement, [])]
    return ordered


def _statement_of(step: Step, program: str, found: list[Statement]) -> Statement:
    lines = program.encode().split(b"\n")
    above = sum(len(line) + 1 for line in lines[: step.line - 1])
    line = b"".join(lines[step.line - 1 : step.line])
    column = line.find(step.code.split("\n")[0].encode())
    offset = above + (column if column >= 0 else len(line) - len(line.lstrip()))
    return next((each for each in reversed(found) if each.start <= offset), found[0])


def edit_step(program: str, row: Row, words: str) -> StepEdit:
    # Three backticks would end the reply's code block.
    words = " ".join(words.replace("`", "'").split())
    above = program.encode()[: row.statement.cut].decode()
    if above.rpartition("\n")[2].strip():
        above += "\n"
    return StepEdit(row.statement.line, row.words, words, f"{above}// {words}\n")


def continued(edit: StepEdit, written: str) -> str:
    """The edit's opening with what a model wrote after it; or nothing, if it wrote no code there.

    A model that starts again from the top would declare the kept names twice, so that part is dropped.
    """
    rest = f"{written}\n".removeprefix(edit.opening)
    kept, new = ([_subject(each) for each in statements(code)] for code in (edit.opening, rest))
    repeated = 0
    if kept and new[:1] == kept[:1]:
        repeated = next((index for index, subject in enumerate(new) if subject not in kept), len(new))
    found = statements(rest)[repeated:]
    if not found:
        return ""
    start = found[0].start if repeated else 0
    return edit.opening + _LEADING_COMMENTS.sub("", rest.encode()[start:].decode()).rstrip()


def _subject(statement: Statement) -> str:
    """What a declaration declares; else its code, without the spacing."""
    declared = re.match(r"(?:const|let|var|function)\s+([\w$]+|[{[][^=]*)", statement.code)
    return f"declares {declared[1]}" if declared else re.sub(r"[\s{;]", "", statement.code)
