"""What `/healthz` reports. Anyone may ask, so it names no host and no error."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import Error, connection

from tutor.deployment import REDIS_TIMEOUTS
from tutor.jobs.queues import Queue
from tutor.jobs.selectors import worker_count

if TYPE_CHECKING:
    from redis import Redis


def health() -> dict[str, object]:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        workers = {queue.value: worker_count(queue) for queue in Queue}
    except Error:
        return {"status": "no database"}
    if not settings.REDIS_URL:
        return {"status": "ok"}
    return {"status": "ok" if _redis_answers() else "no redis", "workers": workers}


def _redis_answers() -> bool:
    from redis import RedisError

    try:
        return bool(_redis().ping())
    except RedisError:
        return False


@cache
def _redis() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, **REDIS_TIMEOUTS)
