"""Does jobs, a step at a time. A crash may repeat a step, but never loses or doubles its result."""

import logging
from contextlib import nullcontext
from functools import partial

from django.db import OperationalError, connection, transaction
from django.utils.translation import gettext as _

from progressive.backends.base import Cancelled, Listener, ModelUnavailable
from tutor.jobs import actions
from tutor.jobs.giving_way import between_requests
from tutor.jobs.heartbeat import NO_PROGRESS, Heartbeat
from tutor.jobs.models import Job
from tutor.jobs.queues import Queue
from tutor.jobs.registry import TASKS, Commit

logger = logging.getLogger(__name__)
_MOST_CLAIMS = 5


def work(job: Job, watcher: Listener) -> None:
    """Take a claimed job to its end, unless its lease is lost or the watcher cancels."""
    more = True
    while more:
        try:
            commit = _step(job, watcher)
        except Cancelled:
            actions.release(job)
            return
        if connection.connection and not connection.is_usable():
            # The database restarted while the model was writing. The result need not be lost.
            connection.close()
        with between_requests() if job.queue is Queue.BATCH else nullcontext(), transaction.atomic():
            more = actions.renew(job, claims=1, **NO_PROGRESS) and commit()
            if not more:
                actions.held(job).delete()


def _step(job: Job, watcher: Listener) -> Commit:
    if job.claims > _MOST_CLAIMS:
        return partial(_give_up, job, _("This work was interrupted several times in a row. Try again."))
    try:
        with Heartbeat(job, watcher) as heartbeat:
            return TASKS[job.task].step(job.subject_id, heartbeat.listener)
    except (Cancelled, OperationalError):
        # A database that is away is no fault of the job's: its lease runs out, and it is tried again.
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
