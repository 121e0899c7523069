"""Drafts a worked solution from an approved program's trace. No model is called."""

from progressive.solutions.drafting.conclusion import conclusion_of
from progressive.solutions.drafting.formulas import formula_script
from progressive.solutions.drafting.hints import hints_of
from progressive.solutions.drafting.steps import steps_of
from progressive.solutions.script import Basis, Script

__all__ = ["draft"]


def draft(basis: Basis) -> Script:
    if basis.table is not None:
        return formula_script(basis, basis.table)
    steps = steps_of(basis)
    return Script(steps, conclusion_of(basis), hints_of(steps, basis))
