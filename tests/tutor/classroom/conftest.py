"""A class of two students, with one verified question assigned."""

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from tests.authoring import published
from tests.school import enrol
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class


@pytest.fixture
def classroom(teacher):
    return add_class(teacher, "8B", time_zone="Asia/Tokyo")


@pytest.fixture
def ana(classroom):
    return enrol(classroom, "Ana Silva")


@pytest.fixture
def ben(classroom):
    return enrol(classroom, "Ben Okoro")


@pytest.fixture
def verified(teacher, notebook):
    def verified(text="What is 3 divided by 4?", key="3/4", program="const answer = 3 / 4;", **options):
        question = add_question(notebook, Draft(text, key))
        published(teacher, question, program, **options)
        return question

    return verified


@pytest.fixture
def assignment(classroom, verified):
    return assign([classroom], Plan("Fractions", [verified()]))[0]


@pytest.fixture
def item(assignment):
    return assignment.items.get()
