from dataclasses import replace
from functools import partial

from progressive.languages.base import Language
from progressive.marking import Mark
from progressive.problem import Problem
from progressive.program.execution import Execution, FindingKind
from progressive.prompts.formulas import describing_messages, formula_messages
from progressive.ranking.candidates import Candidate
from progressive.ranking.contest import Target
from progressive.spreadsheets import Spreadsheet, evaluate_formula, mark_formula
from progressive.spreadsheets.replies import extract_formula, revised_formula
from progressive.teacher_checks import failed_checks


def _sheet(problem: Problem) -> Spreadsheet:
    assert problem.spreadsheet is not None
    return problem.spreadsheet


def _run(formula: str, problem: Problem, recompute: bool) -> Candidate:
    """The answer is not rounded: it is what a spreadsheet would show."""
    sheet = _sheet(problem)
    execution = evaluate_formula(formula, sheet.table).execution
    if execution.answer is None:
        return Candidate(formula, execution)
    findings = execution.findings
    if findings and sheet.reference and evaluate_formula(sheet.reference, sheet.table).execution.findings:
        # The question can be answered without its table.
        findings = tuple(one for one in findings if one.kind is not FindingKind.IGNORES_TABLE)
    conditions = replace(problem.checks, trials=())
    findings += failed_checks(conditions, problem.text, problem.marking, formula, execution.answer)
    return Candidate(formula, replace(execution, findings=findings), execution.answer)


def _mark(formula: str, execution: Execution, problem: Problem) -> Mark:
    return mark_formula(formula, _sheet(problem), problem.marking, key=problem.key, question=problem.text)


def _target(problem: Problem) -> Target:
    table = _sheet(problem).table
    return Target(str, str, partial(formula_messages, table), partial(describing_messages, table))


LANGUAGE = Language(
    phrases="formula",
    opening=lambda problem: formula_messages(_sheet(problem).table, problem.text),
    restated=lambda problem: problem.text,
    as_reply=str,
    answer_in_words=lambda reply: "",
    program_in=extract_formula,
    revision_in=revised_formula,
    run=_run,
    mark=_mark,
    target=_target,
)
