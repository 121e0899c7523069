import os
import socket
import threading
from typing import Annotated

import typer

from tutor.cli.site import open_site, reach_redis
from tutor.jobs.queues import Queue


def worker(
    queue: Annotated[
        list[Queue] | None,
        typer.Option(help="Do only this queue's jobs. It can be given more than once. The default is all."),
    ] = None,
) -> None:
    """Do a school's jobs. It needs REDIS_URL, and the same variables as `serve`."""
    if not os.environ.get("REDIS_URL", "").strip():
        raise typer.TyperException(
            "A worker needs REDIS_URL. Without it, `progtutor serve` does the jobs by itself."
        )
    open_site()
    reach_redis()

    from django.db import connection

    from progressive.sandbox import shared_sandbox
    from tutor.jobs import celery_worker
    from tutor.language_models import backends

    connection.close()
    queues = [each for each in Queue if each in (queue or Queue)]
    if queues != [Queue.TRAINING]:
        threading.Thread(target=backends.warm_up, daemon=True).start()
        shared_sandbox().warm("progressive.program.checks", "progressive.marking.tasks")
    name = f"{socket.gethostname()}:{os.getpid()}"

    def announce() -> None:
        print(f"Worker {name} is ready for: {', '.join(queues)} (press Ctrl+C to stop)", flush=True)

    status = celery_worker.run(name, queues, announce)
    backends.close_all()
    raise typer.Exit(status)
