"""What a worker does with formulas."""

from progressive.limits import PROGRAM_OUTPUT_BYTES
from progressive.marking.settings import MarkingSettings
from progressive.marking.verdicts import Mark, Verdict
from progressive.program.execution import ErrorKind, Execution, Finding, FindingKind, ProgramError
from progressive.spreadsheets.addresses import address
from progressive.spreadsheets.calculation import Calculation
from progressive.spreadsheets.comparing import compare, ignores_table
from progressive.spreadsheets.engine import Unsupported, has_function
from progressive.spreadsheets.explaining import steps_of
from progressive.spreadsheets.faults import fault_in
from progressive.spreadsheets.syntax import parse, tidy
from progressive.spreadsheets.table import Table
from progressive.spreadsheets.tokens import BadFormula
from progressive.spreadsheets.values import error_in
from progressive.spreadsheets.verdicts import Evaluation
from progressive.spreadsheets.vetting import vetted

_IGNORES_TABLE = Finding(
    FindingKind.IGNORES_TABLE,
    "The result does not depend on the table. The formula must work it out from the table's cells.",
)
_UNSUPPORTED = ProgramError(
    ErrorKind.RUNTIME,
    "The formula cannot be worked out here: its result is too large, or it uses a feature that is missing. "
    "Write it another way.",
)


def warm_up() -> None:
    has_function("SUM")


def evaluate(formula: str, table: Table) -> Evaluation:
    try:
        calculation = Calculation(vetted(formula, table), table)
    except BadFormula as fault:
        execution = Execution(error=ProgramError(fault.kind, fault.message))
        return Evaluation(tidy(formula), execution, position=fault.position)
    try:
        execution = _execution(calculation)
    except Unsupported:
        execution = Execution(error=_UNSUPPORTED)
    return Evaluation(tidy(formula), execution, frozenset(address(*place) for place in calculation.places()))


def mark(given: str, reference: str, table: Table, settings: MarkingSettings) -> Mark:
    """Both formulas give a result on the table."""
    try:
        return compare(parse(given), parse(reference), table, settings)
    except Unsupported:
        return Mark(Verdict.UNDECIDED, "This could not be checked, so a teacher will decide.")


def _execution(calculation: Calculation) -> Execution:
    tree = calculation.tree
    error = error_in(calculation.result(tree))
    steps = steps_of(calculation)
    if error:
        return Execution(error=ProgramError(ErrorKind.RUNTIME, fault_in(calculation, error)), steps=steps)
    answer = calculation.shown(tree)
    if len(answer.text.encode()) > PROGRAM_OUTPUT_BYTES:
        message = (
            f"The result is longer than {PROGRAM_OUTPUT_BYTES >> 10} KB, which is the limit. Ask for less."
        )
        return Execution(error=ProgramError(ErrorKind.OUTPUT, message))
    findings = (_IGNORES_TABLE,) if ignores_table(tree, calculation.table) else ()
    return Execution(answer, steps=steps, findings=findings)
