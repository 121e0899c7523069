"""Lets pages go before a batch, where one process does both.

They share an interpreter, and on SQLite one write lock, so a batch with a fast model would take all the time
that there is. Every wait is bounded: pages can slow a batch, but never stop it or cost it a lease.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tutor.pages.middleware import View

_requests: set[HttpRequest] = set()
_request_ended = threading.Condition()
_turn = threading.Lock()


def count_requests(get_response: View) -> View:
    def counted(request: HttpRequest) -> HttpResponse:
        with _request_ended:
            _requests.add(request)
        try:
            return get_response(request)
        finally:
            with _request_ended:
                _requests.remove(request)
                _request_ended.notify_all()

    return counted


@contextmanager
def between_requests() -> Iterator[None]:
    """For one thread at a time, so that a request which arrives meanwhile has little to wait for."""
    has_turn = _turn.acquire(timeout=settings.LEASE_SECONDS * 0.4)
    try:
        with _request_ended:
            _request_ended.wait_for(lambda: not _requests, settings.LEASE_SECONDS * 0.05)
        yield
    finally:
        if has_turn:
            _turn.release()
