"""Worked solutions for tests, made by the real actions from real runs of their programs."""

from notebooks_app.actions.solutions import approve, publish
from progressive.marking import MarkingSettings, round_result, with_asked_rounding
from progressive.sandbox import shared_sandbox
from progressive.solutions.script import Basis


def approved(user, question, program):
    execution = shared_sandbox().execute(program)
    assert execution.answer, execution.error
    answer = round_result(execution.answer, question.marking_in_force)
    return approve(user, question, program=program, execution=execution, answer=answer, model="test-model")


def published(user, question, program, *, variants=False):
    """The version in force."""
    solution = approved(user, question, program)
    version = publish(user, question, seen_revision=solution.revision)
    if variants:
        question.solution.variants_on = True
        question.solution.save()
    return version


def basis_of(question, program, key="", **settings):
    """What the engine drafts from, with no database."""
    marking = with_asked_rounding(MarkingSettings(**settings), question)
    execution = shared_sandbox().execute(program)
    assert execution.answer, execution.error
    return Basis(question, key, marking, program, execution, round_result(execution.answer, marking))
