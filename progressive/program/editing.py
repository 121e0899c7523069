"""Rewriting one step's comment, so that the model writes the program again from there (PInG)."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from progressive.program.dictating import Dictation, dictation_in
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
        comments = (line.removeprefix("// ") for line in self.opening.splitlines()[-2:])
        return max((each for each in comments if self.words.startswith(each)), key=len, default="")

    @property
    def is_complete(self) -> bool:
        """Whether the teacher typed the answer's calculation, so that nothing can follow."""
        return self.opening.splitlines()[-1].startswith("const answer = ")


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
    program: str,
    rows: Sequence[Row],
    place: int,
    words: str,
    *,
    decimal_comma: bool = False,
    constants: Collection[Fraction] = (),
) -> StepEdit:
    """`constants` are the numbers that the question implies, such as the 7 days of its week."""
    statement = rows[place].statement
    # Three backticks would end the reply's code block.
    words = " ".join(words.replace("`", "'").split())
    above = program.encode()[: statement.cut].decode()
    if above.rpartition("\n")[2].strip():
        above += "\n"
    names = _names_by_value([row for row in rows if row.statement.start < statement.cut], constants)
    dictation = None if statement.depth else dictation_in(words, names, decimal_comma=decimal_comma)
    step = (dictation and _written(dictation, above, place + 1)) or f"// {words}\n"
    return StepEdit(statement.line, rows[place].words, words, above + step)


def _names_by_value(earlier: list[Row], constants: Collection[Fraction]) -> dict[Fraction, str]:
    """A typed number stands for the step that gave it, so that it follows a change of numbers.

    One that could mean something else stays a number, and the rules for variants then treat it as any other.
    """
    named = [
        (value, row.step.name)
        for row in earlier
        if row.step and row.step.value and (value := row.step.value.rational) and not row.statement.depth
        if re.match(rf"const\s+{re.escape(row.step.name)}\s*=(?!\s*[a-z_]\w*\s*;?$)", row.statement.code)
    ]
    meanings = Counter([Fraction(1), *constants, *(value for value, _name in named)])
    return {value: name for value, name in named if meanings[value] == 1}


def _written(dictation: Dictation, above: str, number: int) -> str:
    """Empty where a statement cannot follow what is above."""
    root = parse(above)
    taken = declared_names(root)
    if root.has_error or "answer" in taken:
        return ""
    # A name made of the label could carry a student's name past the redaction of exports.
    free = (name for n in count(number) if (name := f"step{n}") not in taken)
    comment = f"// {dictation.label}\n" if dictation.label else ""
    return f"{comment}const {'answer' if dictation.is_answer else next(free)} = {dictation.code};\n"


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
    if not found or edit.is_complete:
        return edit.opening if edit.is_dictated else ""
    start = found[0].start if repeated else 0
    return edit.opening + _LEADING_COMMENTS.sub("", rest.encode()[start:].decode()).rstrip()


def _subject(statement: Statement) -> str:
    """What a declaration declares; else its code, without the spacing."""
    declared = re.match(r"(?:const|let|var|function)\s+([\w$]+|[{[][^=]*)", statement.code)
    return f"declares {declared[1]}" if declared else re.sub(r"[\s{;]", "", statement.code)
