"""Evaluates and marks formulas, in a worker and under a deadline. No text makes these raise."""

import logging
import math
from contextlib import suppress
from fractions import Fraction
from importlib.util import find_spec

from progressive.limits import FORMULA_CHARS, FORMULA_SECONDS, PROGRAM_MEMORY_BYTES
from progressive.marking import Mark, MarkingSettings, Verdict, mark_result
from progressive.marking.settings import DEFAULTS
from progressive.marking.verdicts import RIGHT
from progressive.program.execution import ErrorKind, Execution, FindingKind, ProgramError, Value
from progressive.sandbox import DeadlinePassed, MemoryPassed, SandboxError, WorkerDied, shared_sandbox
from progressive.spreadsheets import tasks
from progressive.spreadsheets.reading import read_rows
from progressive.spreadsheets.syntax import tidy
from progressive.spreadsheets.table import BadTable, Spreadsheet, Table
from progressive.spreadsheets.values import Kind
from progressive.spreadsheets.verdicts import ONLY_FITS, WRONG_FORMULA, Evaluation

_LARGEST_DENOMINATOR = 10_000
_NO_ENGINE = (
    "This computer cannot work out spreadsheet formulas: the package formualizer is not installed. "
    "On Windows on ARM, it needs ProgTutor to be installed with a Python for x64."
)

_log = logging.getLogger(__name__)


def evaluate_formula(formula: str, table: Table) -> Evaluation:
    """Whatever the formula does wrong is its execution's `error`."""
    typed = formula[: FORMULA_CHARS + 1]
    if not find_spec("formualizer"):
        return Evaluation(tidy(typed), Execution(error=ProgramError(ErrorKind.RUNTIME, _NO_ENGINE)))
    try:
        return shared_sandbox().call(tasks.evaluate, typed, Table(table.rows), seconds=FORMULA_SECONDS)
    except DeadlinePassed:
        kind, cause = ErrorKind.TIME, f"took more than {FORMULA_SECONDS:g} seconds"
    except (MemoryPassed, WorkerDied, MemoryError):
        kind, cause = ErrorKind.MEMORY, f"needs more than {PROGRAM_MEMORY_BYTES >> 20} MB of memory"
    except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError):
        _log.warning("A formula could not be evaluated.", exc_info=True)
        kind, cause = ErrorKind.RUNTIME, "cannot be worked out here"
    error = ProgramError(kind, f"The formula {cause}. Write it more simply, or with smaller ranges.")
    return Evaluation(tidy(typed), Execution(error=error))


def check_reference(spreadsheet: Spreadsheet) -> str:
    """What is wrong with the teacher's formula, if there is one and anything is."""
    if not spreadsheet.reference:
        return ""
    error = evaluate_formula(spreadsheet.reference, spreadsheet.table).execution.error
    return error.message if error else ""


def mark_formula(
    given: str,
    spreadsheet: Spreadsheet,
    settings: MarkingSettings = DEFAULTS,
    *,
    key: str = "",
    question: str = "",
) -> Mark:
    """Against the reference formula, on the table and on varied copies. With none, against the `key`."""
    if not find_spec("formualizer"):
        return Mark(Verdict.UNDECIDED, "This computer cannot check formulas, so a teacher will decide.")
    evaluation = evaluate_formula(given, spreadsheet.table)
    execution = evaluation.execution
    if error := execution.error:
        if evaluation.position is not None:
            return Mark(Verdict.UNREADABLE, error.message, evaluation.position)
        is_limit = error.kind in (ErrorKind.TIME, ErrorKind.MEMORY)
        return Mark(Verdict.UNDECIDED if is_limit else Verdict.INCORRECT, error.message)
    if spreadsheet.reference:
        return _against_reference(given, spreadsheet, settings)
    if not key:
        return Mark(Verdict.UNDECIDED, "There is no reference formula, so a teacher will decide.")
    assert execution.answer is not None
    mark = mark_by_key(key, execution.answer, settings, question)
    ignores_table = any(finding.kind is FindingKind.IGNORES_TABLE for finding in execution.findings)
    return ONLY_FITS if mark.verdict is Verdict.CORRECT and ignores_table else mark


def _against_reference(given: str, spreadsheet: Spreadsheet, settings: MarkingSettings) -> Mark:
    if check_reference(spreadsheet):
        return Mark(Verdict.UNDECIDED, "The reference formula gives an error, so a teacher will decide.")
    arguments = (given, spreadsheet.reference, Table(spreadsheet.table.rows), settings)
    try:
        return shared_sandbox().call(tasks.mark, *arguments, seconds=2 * FORMULA_SECONDS)
    except (SandboxError, MemoryError):
        return Mark(Verdict.UNDECIDED, "This took too long to check, so a teacher will decide.")
    except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError):
        _log.warning("A formula could not be marked.", exc_info=True)
        return Mark(Verdict.UNDECIDED, "This could not be checked, so a teacher will decide.")


def mark_by_key(key: str, answer: Value, settings: MarkingSettings, question: str) -> Mark:
    """A key may be a name or a date, which the marker of maths would take for algebra."""
    if key.strip().strip('"').casefold() == answer.text.strip('"').casefold():
        return RIGHT
    with suppress(BadTable):
        for cell in (cell for row in read_rows([[key]]).cells for cell in row):
            if cell.kind in (Kind.DATE, Kind.BOOLEAN) or cell.text.replace(" ", "").isalpha():
                return RIGHT if cell.text == answer.text else WRONG_FORMULA
    return mark_result(key, _as_fraction(answer), settings, question=question)


def _as_fraction(answer: Value) -> Value:
    """0.333333333333333 is as near to 1/3 as a spreadsheet gets."""
    with suppress(ValueError, OverflowError):
        fraction = Fraction(float(answer.text)).limit_denominator(_LARGEST_DENOMINATOR)
        if (
            not answer.exact
            and fraction.denominator > 1
            and math.isclose(fraction, float(answer.text), rel_tol=1e-14)
        ):
            return Value(str(fraction))
    return answer
