"""A Celery worker, whose one task is to look at a queue."""

from collections.abc import Callable, Sequence
from typing import Any

from celery import signals

from tutor.celery import TASK, app
from tutor.jobs.queues import THREADS, Queue
from tutor.jobs.threads import WorkerThreads


def run(name: str, queues: Sequence[Queue], on_ready: Callable[[], None]) -> int:
    """Until a signal stops it. Returns the exit status."""
    with WorkerThreads(queues, name) as threads:

        @app.task(name=TASK)
        def work_on(queue: str) -> None:
            threads.work_on(Queue(queue))

        # Celery leaves the logging as it is if this signal has a receiver.
        signals.setup_logging.connect(lambda **details: None, weak=False)
        signals.worker_ready.connect(lambda **details: on_ready(), weak=False)
        # Celery would wait for each job to end, which may take hours. They are handed back instead.
        signals.worker_shutting_down.connect(lambda **details: threads.cancel(), weak=False)
        options: dict[str, Any] = {
            "hostname": name,
            "queues": [queue.value for queue in queues],
            # Jobs wait on other processes, and share one sandbox and one local model. A forked child could
            # use neither, and V8 hangs after a fork.
            "pool_cls": "threads",
            # With one to spare, a full queue never keeps another queue's message waiting.
            "concurrency": sum(THREADS[queue] for queue in queues) + 1,
            **dict.fromkeys(["quiet", "without_gossip", "without_heartbeat", "without_mingle"], True),
        }
        worker: Any = app.Worker(**options)
        worker.start()
        return int(worker.exitcode or 0)
