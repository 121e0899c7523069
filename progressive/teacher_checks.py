"""A teacher's checks on a question: the counterpart of unit tests.

A failed check goes back to the model. So no message gives a bound or a known answer, which could be the key.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from tree_sitter import Node

from progressive.limits import ANSWER_CHARS
from progressive.marking import MarkingSettings, Verdict, mark_result, read_answer, round_result
from progressive.program.execution import Finding, FindingKind, Value
from progressive.program.givens import Given, Literal, givens_in, literals_in
from progressive.program.syntax import normalise, parse, text_of
from progressive.question_numbers import with_decimal_points
from progressive.sandbox import shared_sandbox

MOST_TRIALS = 10
_NUMBER = r"-?(?:\d{1,400}(?:\.\d{1,400})?(?:e[-+]?\d{1,3})?|\d{1,400}/[1-9]\d{0,400})"
_ONE_VALUE = re.compile(rf"(?:\"?\w+\"? ?[=:] ?)?[$£€]?({_NUMBER})(?:%| [^\W\d]+(?:/[^\W\d]+)?)?")
_DECIMAL = re.compile(r"\d{0,400}\.?\d{1,400}")


@dataclass(frozen=True)
class Change:
    """`new` takes the place of the number `old`, wherever the question has it."""

    old: str
    new: str


@dataclass(frozen=True)
class Trial:
    """Other givens, and the answer that they lead to."""

    changes: tuple[Change, ...]
    answer: str


@dataclass(frozen=True)
class Checks:
    """Numbers are kept as the teacher typed them. A range includes its ends, and either may be empty."""

    whole: bool = False
    positive: bool = False
    lowest: str = ""
    highest: str = ""
    trials: tuple[Trial, ...] = ()

    def __bool__(self) -> bool:
        return self != Checks()


def problems_with(checks: Checks, question: str, settings: MarkingSettings) -> dict[str, str]:
    """What is wrong with the checks, by field name. One that is wrong is passed over when a program runs."""
    problems = {}
    lowest, highest = _typed(checks.lowest, settings), _typed(checks.highest, settings)
    for name, text, number in (("lowest", checks.lowest, lowest), ("highest", checks.highest, highest)):
        if text.strip() and number is None:
            problems[name] = "This is not a number. Write one such as 12, 0.5 or 3/4."
    if lowest is not None and highest is not None and lowest > highest:
        problems["highest"] = "This is below the lowest answer. Swap the two."
    if len(checks.trials) > MOST_TRIALS:
        problems["trials"] = (
            f"There are {len(checks.trials)} sets of numbers, and the limit is {MOST_TRIALS}."
        )
    elif trouble := next(filter(None, (_trouble(one, question, settings) for one in checks.trials)), ""):
        problems["trials"] = trouble
    return problems


def failed_checks(
    checks: Checks, question: str, settings: MarkingSettings, program: str, answer: Value
) -> tuple[Finding, ...]:
    messages = list(_conditions(checks, settings, answer))
    for trial in checks.trials[:MOST_TRIALS]:
        if not _trouble(trial, question, settings):
            messages.append(_try(trial, question, settings, program))
    return tuple(Finding(FindingKind.FAILED_CHECK, message) for message in dict.fromkeys(messages) if message)


def _conditions(checks: Checks, settings: MarkingSettings, answer: Value) -> Iterator[str]:
    lowest, highest = _typed(checks.lowest, settings), _typed(checks.highest, settings)
    if not (checks.whole or checks.positive or lowest is not None or highest is not None):
        return
    shown = answer.text[:200]
    numbers = _numbers(answer.text) or _numbers(answer.decimal)
    if not numbers:
        yield f"The answer must be a number, and the program gives {shown}."
        return
    if checks.whole and any(number.denominator > 1 for number in numbers):
        yield f"The answer must be a whole number, and the program gives {shown}."
    if checks.positive and min(numbers) <= 0:
        yield f"The answer must be positive, and the program gives {shown}."
    if lowest is not None and min(numbers) < lowest:
        yield f"The answer {shown} is too small for this question."
    if highest is not None and max(numbers) > highest:
        yield f"The answer {shown} is too large for this question."


def _numbers(text: str) -> list[Fraction]:
    """Each value of a result such as `72`, `[1, 2]` or `x = 3 or x = 4`. None unless all are numbers."""
    found = [_ONE_VALUE.fullmatch(piece.strip("[](){} ")) for piece in re.split(", | or | and ", text)]
    return [Fraction(one[1]) for one in found if one] if all(found) else []


def _plain(text: str, settings: MarkingSettings) -> str:
    text = text.strip().replace("−", "-").lstrip("$£€").rstrip("% ")
    if settings.decimal_comma:
        return with_decimal_points(text)
    return re.sub(r"(?<=\d)[, ](?=\d{3}(?!\d))", "", re.sub(r"^(-?)\.", r"\g<1>0.", text))


def _typed(text: str, settings: MarkingSettings) -> Fraction | None:
    plain = _plain(text, settings)
    return Fraction(plain) if re.fullmatch(_NUMBER, plain) else None


def _given(change: Change, question: str, settings: MarkingSettings) -> Given | None:
    old = _typed(change.old, settings)
    givens = givens_in(with_decimal_points(question) if settings.decimal_comma else question)
    return next((given for given in givens if Fraction(given.written) == old), None)


def _trouble(trial: Trial, question: str, settings: MarkingSettings) -> str:
    if not trial.changes:
        return "A set of other numbers changes nothing. Say which number changes, and to what."
    for change in trial.changes:
        given = _given(change, question, settings)
        if given is None or not given.written:
            return f"The question has no number {change.old[:50]} to change. Copy it without its sign."
        if not _DECIMAL.fullmatch(_plain(change.new, settings)):
            return f'"{change.new[:50]}" cannot replace {change.old}. Write a number such as 12 or 0.5.'
    if not trial.answer.strip() or len(trial.answer) > ANSWER_CHARS:
        return f"Give the answer for each set of other numbers, in at most {ANSWER_CHARS:,} characters."
    problem = read_answer(trial.answer, settings).problem
    return f"The answer {trial.answer[:50]} cannot be read. {problem}" if problem else ""


def _try(trial: Trial, question: str, settings: MarkingSettings, program: str) -> str:
    """Why the program fails with the other givens, or nothing."""
    program = normalise(program)
    literals = literals_in(parse(program))
    edits: dict[Node, dict[Decimal, Fraction]] = {}
    for change in trial.changes:
        given, new = _given(change, question, settings), Fraction(_plain(change.new, settings))
        assert given is not None
        copies = _copies(given, new, literals)
        if not copies:
            return f"The program does not use the question's {given.text}. Give it a constant of its own."
        for literal, value in copies:
            edits.setdefault(literal.node, {}).setdefault(literal.value, value)
    execution = shared_sandbox().execute(_edited(program, edits))
    other = " and ".join(f"{change.new} in place of {change.old}" for change in trial.changes)
    if execution.answer is None:
        return f"With {other}, the program fails: {execution.error.message if execution.error else ''}"
    if mark_result(trial.answer, execution.answer, settings).verdict is not Verdict.INCORRECT:
        return ""
    result = round_result(execution.answer, settings).text[:200]
    return f"With {other}, the program gives {result}, which is wrong."


def _copies(given: Given, new: Fraction, literals: list[Literal]) -> list[tuple[Literal, Fraction]]:
    """Where the program holds the given, each with what it becomes: 20% may be there as 20, 0.2 or 0.8."""
    old = Fraction(given.written)
    scale = Fraction(given.value) / old
    forms = [(old, new), (old * scale, new * scale)]
    if re.match(r"\s*(\\?%|per ?cent)", given.after):
        forms += [(old / 100, new / 100), (1 + old / 100, 1 + new / 100), (1 - old / 100, 1 - new / 100)]
        forms += [(100 + old, 100 + new), (100 - old, 100 - new)]
    forms += [(old * unit, new * unit) for unit in (Fraction(1, 100), 100, Fraction(1, 1000), 1000)]
    for was, becomes in forms:
        if found := [literal for literal in literals if Fraction(literal.value) == was]:
            # In `const cars = 2; const half = cars / 2`, only the first 2 is the question's.
            named = [
                one for one in found if one.node.parent and one.node.parent.type == "variable_declarator"
            ]
            bases = [one for one in found if not _is_exponent(one.node)]
            return [(literal, becomes) for literal in named or bases or found]
    return []


def _is_exponent(node: Node) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type == "**"


def _edited(program: str, edits: dict[Node, dict[Decimal, Fraction]]) -> str:
    source = program.encode()
    for node, values in sorted(edits.items(), key=lambda edit: -edit[0].start_byte):
        written = (
            f"({_written(*values.values())})" if node.type == "number" else _in_text(text_of(node), values)
        )
        source = source[: node.start_byte] + written.encode() + source[node.end_byte :]
    return source.decode()


def _in_text(text: str, values: dict[Decimal, Fraction]) -> str:
    """The numbers of an equation in a string, such as `solve("2*x = 14")`."""
    return re.sub(
        r"(?<![\d.^])\d*\.?\d+",
        lambda found: _written(values[old]) if (old := Decimal(found[0])) in values else found[0],
        text,
    )


def _written(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"({number})"
