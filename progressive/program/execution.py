"""What running a program gives. These records are stored with each round."""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

_RATIONAL = re.compile(r"-?\d{1,400}(?:\.\d{1,400}|/[1-9]\d{0,399})?")


@dataclass(frozen=True)
class Value:
    """A computed value.

    `text` is an integer, a terminating decimal or `p/q` where the value is rational, else a closed form
    such as `2*sqrt(2)`, an approximation (then `exact` is false), or words. The marker can read it.
    `decimal` approximates a fraction or a closed form, and is empty where `text` is a decimal already.
    """

    text: str
    exact: bool = True
    latex: str = ""
    decimal: str = ""

    @property
    def rational(self) -> Fraction | None:
        """None for a closed form, for words, and for a number of hundreds of digits."""
        return Fraction(self.text) if _RATIONAL.fullmatch(self.text) else None


@dataclass(frozen=True)
class Step:
    """One top-level statement, as a teacher reads it.

    `words` is the model's comment on it, or else its variable's name spelt out. `working` is its maths in
    LaTeX with the numbers filled in, and is empty for a given or for code that is not a formula.
    """

    line: int
    code: str
    words: str
    name: str = ""
    working: str = ""
    value: Value | None = None


class ErrorKind(StrEnum):
    SYNTAX = "syntax"
    RUNTIME = "runtime"
    NO_ANSWER = "no_answer"
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"
    TOO_LONG = "too_long"
    NO_PROGRAM = "no_program"
    CUT_OFF = "cut_off"


@dataclass(frozen=True)
class ProgramError:
    """Why there is no answer. `line` counts from 1 in the program as it was written."""

    kind: ErrorKind
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class FindingKind(StrEnum):
    MISCOPIED_NUMBER = "miscopied_number"
    UNUSED_GIVEN = "unused_given"
    OLD_NUMBERS = "old_numbers"
    DIFFERS_FROM_WORDS = "differs_from_words"
    TYPED_RESULT = "typed_result"
    RECOMPUTED_DIFFERENTLY = "recomputed_differently"
    CARET_AS_POWER = "caret_as_power"
    FAILED_CHECK = "failed_check"
    IGNORES_TABLE = "ignores_table"


@dataclass(frozen=True)
class Finding:
    """A doubt about a program that ran, raised by a check that needs no key."""

    kind: FindingKind
    message: str
    line: int | None = None

    @property
    def goes_to_model(self) -> bool:
        return self.kind in (
            FindingKind.MISCOPIED_NUMBER,
            FindingKind.CARET_AS_POWER,
            FindingKind.FAILED_CHECK,
            FindingKind.IGNORES_TABLE,
        )

    @property
    def is_about_program(self) -> bool:
        """The model's working in words is no part of a solution, and its arithmetic may be what is wrong."""
        return self.kind is not FindingKind.DIFFERS_FROM_WORDS

    @property
    def blocks_approval(self) -> bool:
        return self.kind is FindingKind.RECOMPUTED_DIFFERENTLY


@dataclass(frozen=True)
class Execution:
    """Has an `answer` or an `error`, never both. The steps before an error keep their values."""

    answer: Value | None = None
    error: ProgramError | None = None
    steps: tuple[Step, ...] = ()
    output: str = ""
    findings: tuple[Finding, ...] = ()

    @property
    def goes_below_zero(self) -> bool:
        return any((step.value.rational or 0) < 0 for step in self.steps if step.value)
