"""A spreadsheet question as it is stored: a table, and one key, which is a formula or else its result."""

import re
from dataclasses import replace

from progressive.marking import Mark, MarkingSettings, mark, read_answer
from progressive.problem import Problem
from progressive.spreadsheets import Spreadsheet, Table, check_reference, mark_formula, tidy
from progressive.teacher_checks import Checks

_LACKS_ONLY_ITS_SIGN = re.compile(
    r"[A-Za-z]\(|\b[A-Za-z]{1,2}\$?\d+ ?[-+*/^&<>=]|[-+*/^&<>=] ?\$?[A-Za-z]{1,2}\$?\d"
)


def is_formula(key: str) -> bool:
    return key.startswith("=")


def problem_from(
    text: str, key: str, marking: MarkingSettings, table: Table | None, checks: Checks | None = None
) -> Problem:
    """With no table, an ordinary question's."""
    spreadsheet = None if table is None else Spreadsheet(table)
    return with_key(Problem(text, "", marking, checks or Checks(), spreadsheet=spreadsheet), key)


def with_key(problem: Problem, key: str) -> Problem:
    if problem.spreadsheet is None:
        return replace(problem, key=key)
    result, reference = ("", key) if is_formula(key) else (key, "")
    return replace(problem, key=result, spreadsheet=replace(problem.spreadsheet, reference=reference))


def as_formula(typed: str) -> str:
    """Tidied, and with its equals sign even where it cannot be read."""
    return f"={tidy(typed).removeprefix('=')}"


def stored_key(typed: str, table: Table | None) -> str:
    is_meant_as_one = is_formula(typed) or _LACKS_ONLY_ITS_SIGN.search(typed)
    return as_formula(typed) if table is not None and is_meant_as_one else typed


def fault_in_key(key: str, settings: MarkingSettings, table: Table | None) -> str:
    """Why it could judge no answer, or "" if it can. A formula's result may be any text."""
    if table is None:
        return read_answer(key, settings).problem
    return check_reference(Spreadsheet(table, key)) if is_formula(key) else ""


def mark_typed(typed: str, problem: Problem) -> Mark:
    """What a person gives for a spreadsheet question is a formula."""
    if problem.spreadsheet is None:
        return mark(problem.key, typed, problem.marking, question=problem.text)
    return mark_formula(typed, problem.spreadsheet, problem.marking, key=problem.key, question=problem.text)
