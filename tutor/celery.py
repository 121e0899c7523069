"""The Celery app. A message only wakes a worker: the jobs, their results and retries are in the database."""

from celery import Celery
from django.conf import settings

from tutor.deployment import REDIS_TIMEOUTS

TASK = "progtutor.work"

# Without its fix-up for Django, which would close connections that the workers look after themselves.
app = Celery("progtutor", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"global_keyprefix": "progtutor:", "max_retries": 0, **REDIS_TIMEOUTS},
    task_ignore_result=True,
    # It touches only tasks that are acknowledged late, and ours is not. Without it each outage warns.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_enable_remote_control=False,
    # A worker takes no message that it has no thread for, since another worker may have one.
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
