"""Lessons for tests, drafted from real runs of their programs."""

from progressive.marking.settings import DEFAULTS
from progressive.sandbox import shared_sandbox
from progressive.solutions.drafting import draft
from progressive.solutions.filling import fill
from progressive.solutions.script import Basis
from progressive.tutoring import Lesson


def lesson_of(question, key, program, settings=DEFAULTS):
    execution = shared_sandbox().execute(program)
    assert execution.answer, execution.error
    basis = Basis(question, key, settings, program, execution, execution.answer)
    return Lesson(question, key, fill(draft(basis), basis), settings)


def pencils():
    return lesson_of(
        "A school buys 14 boxes of 36 pencils and hands out 185. How many pencils are left?",
        "319",
        "// Boxes\nconst boxes = 14;\n// Pencils bought\nconst bought = boxes * 36;\n"
        "// Pencils left\nconst answer = bought - 185;",
    )
