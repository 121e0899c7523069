"""A class with two students, and one question whose numbers appear nowhere by chance."""

import pytest

from tests.study import Lesson


@pytest.fixture
def lesson(teacher, notebook, do_jobs, model):
    """With the provider always set, so that no job falls back on a real local model."""
    return Lesson(teacher, notebook, do_jobs)


@pytest.fixture
def item(lesson):
    return lesson.set_crates()


@pytest.fixture
def maya(lesson, item):
    return lesson.enrol("Maya Okafor", "mokafor").open(item)


@pytest.fixture
def tom(lesson, item):
    return lesson.enrol("Tom Reed", "treed").open(item)
