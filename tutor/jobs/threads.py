"""One process's workers: a number of places for each queue, and the sweeper."""

import logging
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Self

from django.conf import settings
from django.db import Error, connection

from progressive.backends.base import Listener
from tutor.jobs import actions, selectors, waking
from tutor.jobs.queues import THREADS, Queue
from tutor.jobs.worker import work

logger = logging.getLogger(__name__)
_SHUTDOWN_SECONDS = 3.0


class WorkerThreads:
    """A `name` makes it known to the other processes. Leaving hands back the jobs that it is doing."""

    def __init__(self, queues: Collection[Queue] = tuple(Queue), name: str = "") -> None:
        self._name = name
        self._watcher = Listener()
        self._places = {queue: threading.BoundedSemaphore(THREADS[queue]) for queue in queues}
        self._sweeper = threading.Thread(target=self._sweep, name="sweeper", daemon=True)

    def __enter__(self) -> Self:
        waking.in_this_process.append(self._wake)
        self._sweeper.start()
        return self

    def __exit__(self, *exception: object) -> None:
        waking.in_this_process.remove(self._wake)
        self.cancel()
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        for queue, places in self._places.items():
            for _ in range(THREADS[queue]):
                places.acquire(timeout=max(0.0, deadline - time.monotonic()))
        self._sweeper.join(max(0.0, deadline - time.monotonic()))

    def cancel(self) -> None:
        self._watcher.cancel.set()

    def work_on(self, queue: Queue) -> None:
        """Do the queue's jobs in this thread until none is free. If it is full, those at work will."""
        if not self._places[queue].acquire(blocking=False):
            return
        try:
            priorities = selectors.priorities_of(queue)
            while not self._watcher.cancel.is_set() and (job := actions.claim(priority__in=priorities)):
                work(job, self._watcher)
        except Exception:
            # The job's lease runs out, and it is tried again.
            logger.exception("A worker could not record its work")
        finally:
            connection.close()
            self._places[queue].release()

    def _wake(self, queue: Queue) -> None:
        if queue in self._places:
            threading.Thread(target=self.work_on, args=(queue,), name=f"worker-{queue}", daemon=True).start()

    def _sweep(self) -> None:
        """Finds the jobs whose worker died, and those whose message was lost. It needs no Redis."""
        while not self._watcher.cancel.is_set():
            try:
                if self._name:
                    actions.report_worker(self._name, self._places)
                for queue in self._places:
                    free = selectors.free_jobs().filter(priority__in=selectors.priorities_of(queue))
                    for _ in range(free[: THREADS[queue]].count()):
                        self._wake(queue)
            except Error as error:
                logger.warning("The sweeper cannot use the database: %s", type(error).__name__)
                connection.close()
            self._watcher.cancel.wait(settings.LEASE_SECONDS / 5)
        if self._name:
            with suppress(Error):
                actions.retire_worker(self._name)
        connection.close()
