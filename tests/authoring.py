"""Worked solutions for tests, made by the real actions from real runs of their programs."""

from notebooks_app.actions.solutions import approve, publish
from progressive.marking import round_result
from progressive.sandbox import shared_sandbox


def approved(user, question, program):
    execution = shared_sandbox().execute(program)
    assert execution.answer, execution.error
    answer = round_result(execution.answer, question.marking_in_force)
    return approve(user, question, program=program, execution=execution, answer=answer, model="test-model")


def published(user, question, program, *, variants=False):
    """The version in force."""
    approved(user, question, program)
    version = publish(user, question)
    if variants:
        question.solution.variants_on = True
        question.solution.save()
    return version
