"""The calls that a worker makes. SymPy and Lark are imported inside them, so that a caller stays light."""

from progressive.marking.settings import MarkingSettings
from progressive.marking.verdicts import Mark, Reading, Unreadable
from progressive.program.execution import Value


def warm_up() -> None:
    """Pay for SymPy's imports, many of them lazy, before any deadline starts."""
    mark("(x+1)^2 + sin(x)^2", "x^2 + 2x + 2 - cos(x)^2", MarkingSettings(), "Expand (x+1)^2.", None)
    mark("x > sqrt(8)", "(2sqrt(2), oo)", MarkingSettings(), "", None)


def mark(expected: str, given: str, settings: MarkingSettings, question: str, exact: bool | None) -> Mark:
    from progressive.marking.judging import judge

    return judge(expected, given, settings, question, result_is_exact=exact)


def read(text: str, settings: MarkingSettings) -> Reading:
    from progressive.marking.parser import parse
    from progressive.marking.syntax import Hints
    from progressive.marking.typeset import typeset

    try:
        tree = parse(text, Hints(settings.decimal_comma, has_unit=bool(settings.required_unit.strip())))
    except Unreadable as error:
        return Reading(problem=error.message, position=error.position)
    return Reading(typeset(tree, settings.decimal_comma))


def check_texts(settings: MarkingSettings) -> dict[str, str]:
    from progressive.marking.judging import read_unit

    problems = {}
    try:
        read_unit(settings.required_unit)
    except Unreadable as error:
        problems["required_unit"] = error.message
    for answer in settings.other_answers:
        if answer.strip() and (problem := read(answer, settings).problem):
            problems.setdefault("other_answers", f"“{answer[:40]}” cannot be read. {problem}")
    return problems


def round_value(value: Value, settings: MarkingSettings) -> Value:
    from progressive.marking import results

    return results.round_value(value, settings)
