"""What the verifier reads of a program, and what it learns from."""

import math
import re
from dataclasses import dataclass

from progressive.program.execution import Execution, FindingKind, Value
from progressive.ranking.javascript import without_comments

_DECLARATION = re.compile(r"\b(?:const|let|var)\s+([A-Za-z_]\w*)")
_RESULT_CHARS = 80
# A trained verifier depends on these words. To change what it reads, raise `folder.VERSION` and keep the old.
_DOUBTS = {
    FindingKind.UNUSED_GIVEN: "ignores a number",
    FindingKind.MISCOPIED_NUMBER: "copies badly",
    FindingKind.TYPED_RESULT: "typed in",
    FindingKind.CARET_AS_POWER: "false power",
}


@dataclass(frozen=True)
class Example:
    """`correct` is the label. It is None for a program that is to be scored."""

    question: str
    program: str
    execution: Execution
    correct: bool | None = None

    @property
    def texts(self) -> tuple[str, str]:
        """The result comes first, since a long text loses its end."""
        code = without_comments(self.program)
        return f"{_outcome(self.execution, code)}. {self.question}", _as_words(code)


def _outcome(execution: Execution, code: str) -> str:
    """A small encoder cannot do arithmetic, so what the computer knows about the result is spelt out."""
    if execution.answer is None:
        return f"error: {execution.error.message[:_RESULT_CHARS] if execution.error else ''}"
    remarks = [_kind_of(execution.answer)]
    if execution.goes_below_zero:
        remarks.append("below zero")
    remarks += [_DOUBTS[finding.kind] for finding in execution.findings if finding.kind in _DOUBTS]
    words = re.findall(r"\w+", code)
    if any(name != "answer" and words.count(name) == 1 for name in _DECLARATION.findall(code)):
        remarks.append("wasted step")
    return f"{', '.join(dict.fromkeys(remarks))}: {execution.answer.text[:_RESULT_CHARS]}"


def _kind_of(value: Value) -> str:
    number = value.rational
    if number is None:
        return "expression"
    if number <= 0:
        return "negative" if number else "nothing"
    if number.denominator == 1:
        return "whole"
    return "decimal" if math.gcd(number.denominator, 100) == number.denominator else "fraction"


def _as_words(code: str) -> str:
    """Names as words, which the encoder knows and which take fewer tokens."""
    code = re.sub(r"\b(?:const|let|var)\s|(?<=[a-z])(?=[A-Z])|_", " ", code)
    return " ".join(code.split())
