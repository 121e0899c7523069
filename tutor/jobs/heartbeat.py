"""Runs beside a step: keeps its lease, publishes its progress, and cancels it when the lease is gone."""

import logging
import threading
import time
from typing import Any, Self

from django.conf import settings
from django.db import Error, connection
from django.template.loader import render_to_string

from progressive.backends.base import Listener, Progress
from tutor.jobs import actions
from tutor.jobs.models import Job
from tutor.jobs.queues import Queue
from tutor.jobs.registry import TASKS
from tutor.pages import live

logger = logging.getLogger(__name__)
_BEAT_SECONDS = 0.15
# Several of a batch's jobs stream at once, mostly unwatched, and each beat takes time from the pages.
_BATCH_BEAT_SECONDS = 0.6
NO_PROGRESS: dict[str, Any] = {"text": "", "activity": "", "fraction": None}


class Heartbeat:
    """`watcher` also gets the step's text and progress, and cancelling it cancels the step."""

    def __init__(self, job: Job, watcher: Listener) -> None:
        self.listener = Listener(self._on_text, self._on_progress, can_wait=job.queue is not Queue.CHAT)
        self._job = job
        self._watcher = watcher
        self._progress = NO_PROGRESS
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"heartbeat-{job}", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()

    def _on_text(self, text: str) -> None:
        self._progress = {**NO_PROGRESS, "text": text}
        self._watcher.on_text(text)

    def _on_progress(self, progress: Progress) -> None:
        self._progress = {"text": "", "activity": progress.message, "fraction": progress.fraction}
        self._watcher.on_progress(progress)

    def _run(self) -> None:
        published, renewed = NO_PROGRESS, time.monotonic()
        beat = _BATCH_BEAT_SECONDS if self._job.queue is Queue.BATCH else _BEAT_SECONDS
        while not self._done.wait(min(beat, settings.LEASE_SECONDS / 5)):
            progress = self._progress
            try:
                if progress != published or time.monotonic() - renewed > settings.LEASE_SECONDS / 5:
                    holding = actions.renew(self._job, **progress)
                    renewed = time.monotonic()
                else:
                    holding = actions.held(self._job).exists()
                if not holding or self._watcher.cancel.is_set():
                    self.listener.cancel.set()
                    break
                if progress != published:
                    self._publish(progress)
                    published = progress
            except Error as error:
                logger.warning("Could not renew the lease on %s: %s", self._job, type(error).__name__)
                connection.close()
        connection.close()

    def _publish(self, progress: dict[str, Any]) -> None:
        job = Job(task=self._job.task, subject_id=self._job.subject_id, **progress)
        html = render_to_string("jobs/progress.html", {"job": job})
        live.replace(TASKS[job.task].audience(job.subject_id), f"progress-{job}", html)
