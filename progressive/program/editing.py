"""Rewriting one step's comment, so that the model writes the program again from there (PInG)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from progressive.program.dictating import dictation_in
from progressive.program.execution import Execution, Step
from progressive.program.statements import Statement, statements
from progressive.program.syntax import declared_names, parse

_LEADING_COMMENTS = re.compile(r"\A(?:[ \t]*(?://.*)?\n)+")


@dataclass(frozen=True)
class StepEdit:
    """`opening` is the program above the step, byte for byte, and then the teacher's words as a comment.

    Where those end in a calculation, its statement follows.
    """

    line: int
    was: str
    words: str
    opening: str

    @property
    def is_dictated(self) -> bool:
        return not self.opening.endswith(f"// {self.words}\n")

    @property
    def comment(self) -> str:
        """The words without their calculation."""
        return self.opening.rpartition("// ")[2].partition("\n")[0] if self.is_dictated else self.words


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


def edit_step(
    program: str, rows: Sequence[Row], place: int, words: str, *, decimal_comma: bool = False
) -> StepEdit:
    row = rows[place]
    # Three backticks would end the reply's code block.
    words = " ".join(words.replace("`", "'").split())
    above = program.encode()[: row.statement.cut].decode()
    if above.rpartition("\n")[2].strip():
        above += "\n"
    step = _dictated(above, rows[:place], row, words, decimal_comma) or f"// {words}\n"
    return StepEdit(row.statement.line, row.words, words, above + step)


def _dictated(above: str, earlier: Sequence[Row], row: Row, words: str, decimal_comma: bool) -> str:
    """A number that an earlier step gave stands for that step, so that it follows a change of numbers."""
    root = parse(above)
    if row.statement.depth or root.has_error:
        return ""
    names = {
        each.step.value.rational: each.step.name
        for each in earlier
        if each.step and each.step.value and each.step.value.rational
        if each.statement.start < row.statement.cut and not each.statement.depth
        if re.match(rf"const\s+{re.escape(each.step.name)}\s*=", each.statement.code)
    }
    found = dictation_in(words, names, decimal_comma=decimal_comma)
    if found is None:
        return ""
    label = found.label or " ".join(row.words.replace("`", "'").split())
    # A name made of the label could carry a student's name past the redaction of exports.
    choices = chain(["answer"] * (label.lower() == "answer"), (f"step{n}" for n in count(len(earlier) + 1)))
    name = next(choice for choice in choices if choice not in declared_names(root))
    return f"// {label}\nconst {name} = {found.code};\n"


def continued(edit: StepEdit, written: str) -> str:
    """The edit's opening with what a model wrote after it; or nothing, if the step is left with no code.

    A model that starts again from the top would declare the kept names twice, so that part is dropped.
    """
    rest = f"{written}\n".removeprefix(edit.opening)
    kept, new = ([_subject(each) for each in statements(code)] for code in (edit.opening, rest))
    repeated = 0
    if kept and new[:1] == kept[:1]:
        repeated = next((index for index, subject in enumerate(new) if subject not in kept), len(new))
    found = statements(rest)[repeated:]
    if not found:
        return edit.opening if edit.is_dictated else ""
    start = found[0].start if repeated else 0
    return edit.opening + _LEADING_COMMENTS.sub("", rest.encode()[start:].decode()).rstrip()


def _subject(statement: Statement) -> str:
    """What a declaration declares; else its code, without the spacing."""
    declared = re.match(r"(?:const|let|var|function)\s+([\w$]+|[{[][^=]*)", statement.code)
    return f"declares {declared[1]}" if declared else re.sub(r"[\s{;]", "", statement.code)
