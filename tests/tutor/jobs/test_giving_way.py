import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest
from django.db import connection
from django.http import HttpRequest

from progressive.backends.base import Listener
from tutor.jobs import actions
from tutor.jobs.giving_way import between_requests, count_requests
from tutor.jobs.models import Job
from tutor.jobs.registry import TASKS
from tutor.jobs.worker import work


class OneStep:
    def __init__(self):
        self.stepped, self.committed = threading.Event(), threading.Event()

    def step(self, subject_id, listener):
        self.stepped.set()
        return self.committed.set


@pytest.fixture
def task(transactional_db, monkeypatch):
    monkeypatch.setitem(TASKS, "one-step", OneStep())
    return TASKS["one-step"]


@contextmanager
def request_under_way():
    begun, over = threading.Event(), threading.Event()
    view = count_requests(lambda request: begun.set() or over.wait())
    with ThreadPoolExecutor() as pool:
        pool.submit(view, HttpRequest())
        begun.wait()
        try:
            yield
        finally:
            over.set()


def do(priority):
    try:
        Job.objects.create(task="one-step", subject_id=1, priority=priority)
        work(actions.claim(), Listener())
    finally:
        connection.close()


def test_batch_step_commits_once_the_request_has_ended(task, settings):
    settings.LEASE_SECONDS = 3600
    with ThreadPoolExecutor() as pool:
        with request_under_way():
            working = pool.submit(do, Job.Priority.BATCH)
            assert task.stepped.wait(60)
            wait([working], 0.3)
            assert not task.committed.is_set()
        working.result(60)
    assert task.committed.is_set()


def test_what_a_person_waits_for_does_not_give_way(task, settings):
    settings.LEASE_SECONDS = 3600
    with ThreadPoolExecutor() as pool, request_under_way():
        pool.submit(do, Job.Priority.CHAT).result(60)
        assert task.committed.is_set()


def test_endless_request_and_stuck_commit_do_not_stop_a_batch(task, settings):
    settings.LEASE_SECONDS = 0.5
    with ThreadPoolExecutor() as pool, between_requests(), request_under_way():
        pool.submit(do, Job.Priority.BATCH).result(60)
        assert task.committed.is_set()


def test_request_that_raises_is_no_longer_waited_for(task, settings):
    settings.LEASE_SECONDS = 3600
    with pytest.raises(ZeroDivisionError):
        count_requests(lambda request: 1 / 0)(HttpRequest())
    with ThreadPoolExecutor() as pool:
        pool.submit(do, Job.Priority.BATCH).result(60)
    assert task.committed.is_set()
