"""Does jobs, a step at a time. A crash may repeat a step, but never loses or doubles its result."""

import logging
import threading
import time
from functools import partial
from typing import Self

from django.db import connection, transaction
from django.utils.translation import gettext as _

from progressive.backends.base import Cancelled, Listener, ModelUnavailable
from tutor.jobs import actions
from tutor.jobs.heartbeat import NO_PROGRESS, Heartbeat
from tutor.jobs.models import Job
from tutor.jobs.registry import TASKS, Commit

logger = logging.getLogger(__name__)
_MOST_CLAIMS = 5
_SWEEP_SECONDS = 2.0
_SHUTDOWN_SECONDS = 3.0


def work(job: Job, watcher: Listener) -> None:
    """Take a claimed job to its end, unless its lease is lost or the watcher cancels."""
    more = True
    while more:
        try:
            commit = _step(job, watcher)
        except Cancelled:
            actions.release(job)
            return
        with transaction.atomic():
            more = actions.renew(job, claims=1, **NO_PROGRESS) and commit()
            if not more:
                actions.held(job).delete()


def _step(job: Job, watcher: Listener) -> Commit:
    if job.claims > _MOST_CLAIMS:
        return partial(_give_up, job, _("This work was interrupted several times in a row. Try again."))
    try:
        with Heartbeat(job, watcher) as heartbeat:
            return TASKS[job.task].step(job.subject_id, heartbeat.listener)
    except Cancelled:
        raise
    except ModelUnavailable as outage:
        return partial(_give_up, job, str(outage))
    except Exception:
        if watcher.cancel.is_set():
            raise Cancelled from None
        logger.exception("Job %s failed", job)
        reason = _("Something went wrong in ProgTutor. Try again; the server's log has the details.")
        return partial(_give_up, job, reason)


def _give_up(job: Job, reason: str) -> bool:
    TASKS[job.task].give_up(job.subject_id, reason)
    return False


class WorkerThreads:
    """The workers of the `serve` process. They mostly wait on a model, so there are more than cores."""

    def __init__(self, count: int = 8) -> None:
        self._watcher = Listener()
        self._threads = [
            threading.Thread(target=self._run, name=f"worker-{n}", daemon=True) for n in range(count)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._watcher.cancel.set()
        actions.wake_up.release(len(self._threads))
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    def _run(self) -> None:
        while not self._watcher.cancel.is_set():
            try:
                if job := actions.claim():
                    work(job, self._watcher)
                    continue
            except Exception:
                # The job's lease runs out, and it is tried again.
                logger.exception("A worker could not record its work")
                connection.close()
            # Waking by the clock as well finds the jobs of workers that died.
            actions.wake_up.acquire(timeout=_SWEEP_SECONDS)
        connection.close()
