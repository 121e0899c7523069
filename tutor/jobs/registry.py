"""The kinds of job. Each app registers its own in its `tasks` module."""

from collections.abc import Callable
from typing import Protocol

from progressive.backends.base import Listener

# Runs in a transaction, only while the lease is held. Returns whether another step follows.
Commit = Callable[[], bool]


class Task(Protocol):
    def step(self, subject_id: int, listener: Listener) -> Commit:
        """Do the slow part of one step, outside any transaction. After a crash it is done again."""

    def give_up(self, subject_id: int, reason: str) -> None:
        """Record that the work cannot go on, so that it does not look busy for ever."""

    def audience(self, subject_id: int) -> str:
        """The live-update group that sees this job's progress."""


TASKS: dict[str, Task] = {}
