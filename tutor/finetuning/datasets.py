"""What training and the exports read. With no user, each function covers the whole school."""

from collections.abc import Iterator
from datetime import datetime

from progressive.problem import Problem
from progressive.training.examples import Example
from progressive.training.split import Split
from tutor.accounts.models import User


def examples(split: Split, user: User | None = None) -> Iterator[Example]:
    """Those whose targets count now, each once, in a stable order."""
    return iter(())


def count_new_examples(since: datetime | None, user: User | None = None) -> int:
    """Examples of the training split that have come about since then."""
    return 0


def held_out_problems(most: int, user: User | None = None) -> list[Problem]:
    """A stable sample of the held-out questions that have a key, or an approved answer to stand for one."""
    raise NotImplementedError


def solved_problems(most: int, user: User | None = None) -> list[Problem]:
    """A stable sample of the questions that the model solved with no failure, apart from those held out."""
    raise NotImplementedError
