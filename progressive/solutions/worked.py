"""A worked solution as it is read, with its numbers filled in. Texts are Markdown with maths.

Each `cited` text is its plain twin with every filled-in number as a link to its step: `[24](#step-3)`.
"""

from dataclasses import dataclass

from progressive.program.execution import Value


@dataclass(frozen=True)
class WorkedStep:
    """`working` is LaTeX with the numbers filled in, without its result. A given has none.

    A part of a spreadsheet formula has its `formula` in place of that.
    """

    number: int
    words: str
    working: str = ""
    value: Value | None = None
    cited: str = ""
    formula: str = ""

    @property
    def is_given(self) -> bool:
        return self.value is not None and not (self.working or self.formula)


@dataclass(frozen=True)
class Worked:
    """`computed` is false for a solution written by hand, whose steps have words alone."""

    steps: tuple[WorkedStep, ...]
    conclusion: str
    hints: tuple[str, ...] = ()
    answer: Value | None = None
    computed: bool = True
    cited_conclusion: str = ""
    cited_hints: tuple[str, ...] = ()
    formula: str = ""
