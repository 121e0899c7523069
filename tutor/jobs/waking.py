"""Tells a worker that a queue has a new job. The job is in the database, so a lost call only delays it."""

import logging
from collections.abc import Callable

from django.conf import settings

from tutor.jobs.queues import Queue

logger = logging.getLogger(__name__)
in_this_process: list[Callable[[Queue], None]] = []


def wake(queue: Queue) -> None:
    if not settings.REDIS_URL:
        for wake_thread in in_this_process:
            wake_thread(queue)
        return

    from kombu.exceptions import OperationalError
    from redis import RedisError

    from tutor.celery import TASK, app

    try:
        app.send_task(TASK, [queue.value], queue=queue.value, retry=False, ignore_result=True)
    except (OperationalError, RedisError, OSError):
        logger.warning("Redis cannot be reached. A sweeper will find the job in the %s queue.", queue)
