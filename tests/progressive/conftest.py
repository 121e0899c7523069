from contextlib import closing
from dataclasses import replace

import pytest

from progressive.backends.base import Listener
from progressive.backends.config import ModelConfig, open_backend
from progressive.loop import Judge, Rules, State
from progressive.solver import Problem, drive
from progressive.teacher_checks import Checks


@pytest.fixture
def backend(provider):
    with closing(open_backend(ModelConfig("test-model", provider.url))) as backend:
        yield backend


@pytest.fixture
def solve(provider, backend):
    """Drives the loop on a real server back end, which gives these replies."""

    def solve(*replies, question="What is 6 times 7?", key="", state=None, checks=None, examples=(), **rules):
        provider.script(*replies)
        state = state or State(Rules(judge=Judge.KEY if key else Judge.TEACHER, **rules))
        problem = replace(Problem.from_text(question, key), checks=checks or Checks(), examples=examples)
        return drive(state, problem, backend, Listener())

    return solve
