"""What a program is written in. The loop is the same for each; all that differs is here."""

from progressive.languages import formulas, javascript
from progressive.languages.base import Language
from progressive.problem import Problem

__all__ = ["Language", "language_of"]


def language_of(problem: Problem) -> Language:
    return formulas.LANGUAGE if problem.spreadsheet else javascript.LANGUAGE
