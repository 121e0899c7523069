"""Runs the ASGI application under uvicorn: alone with the jobs, or as a school's web processes."""

import contextlib
import gc
import multiprocessing
import os
import signal
import socket
import threading
from functools import partial
from importlib import import_module
from typing import Any

import uvicorn
from django.conf import settings
from django.db import connection
from uvicorn.supervisors import Multiprocess

from progressive.sandbox import shared_sandbox

# A request holds one while it runs, and the rest wait their turn. More would only share the same core.
_CONNECTIONS = 8


def serve_alone(listener: socket.socket) -> None:
    from tutor.jobs.threads import WorkerThreads
    from tutor.language_models import backends

    threading.Thread(target=backends.warm_up, daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt), WorkerThreads():
        _run_here(listener)
    backends.close_all()


def serve_for_workers(listener: socket.socket, processes: int) -> None:
    """Several processes share the socket, and one that dies is replaced."""
    connection.close()
    if processes == 1:
        with contextlib.suppress(KeyboardInterrupt):
            _run_here(listener)
        return
    if pool := getattr(connection, "pool", None):
        pool.close()
    Multiprocess(_config(processes), [listener]).run()


def _run_here(listener: socket.socket) -> None:
    # uvicorn raises the signal again once it has stopped. As an exception, it lets workers hand back jobs.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    uvicorn.Server(_config(1)).run([listener])


def _config(processes: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_application, settings.ALLOWED_HOSTS),
        factory=True,
        workers=processes,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=bool(settings.PROXIES),
        forwarded_allow_ips=settings.PROXIES,
        ws_max_size=2**16,
        timeout_graceful_shutdown=2,
        # Longer than a proxy keeps an idle connection, so that none is closed just as it is used again.
        timeout_keep_alive=130,
        timeout_worker_healthcheck=60,
    )


def _application(allowed_hosts: list[str]) -> Any:
    """Called in each web process."""
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    from tutor.asgi import application

    settings.ALLOWED_HOSTS = allowed_hosts
    if settings.REDIS_URL:
        import_module("tutor.celery")
        if pool := getattr(connection, "pool", None):
            pool.open()
            pool.resize(2, _CONNECTIONS)
    import_module(settings.ROOT_URLCONF)
    shared_sandbox().warm("progressive.program.checks", "progressive.marking.tasks")
    # What is loaded by now lives for good, and walking it would stop every thread at each full collection.
    gc.freeze()
    return application


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    """An orphan would keep the port from the next start."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
