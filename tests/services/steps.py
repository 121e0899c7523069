"""Steps that the tests of real servers share, and a model that waits for the test."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.provider import Stream
from tests.server import fence, wait_until
from tutor.jobs.models import Job

BROKEN, RIGHT = "const answer = sixish * 7;", "const answer = 6 * 7;"


def hear(socket, words):
    while words not in json.dumps(update := json.loads(socket.recv(60))):
        pass
    return update


def at_once(*actions):
    barrier = threading.Barrier(len(actions))

    def act(action):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(act, actions))


class TwoRounds:
    """A provider's reply: a broken program, then the right one once `release` is set."""

    def __init__(self):
        self.held, self.release = threading.Event(), threading.Event()

    def __call__(self, body):
        if "sixish" not in json.dumps(body):
            return fence(BROKEN)
        self.held.set()
        self.release.wait(120)
        return Stream(fence(RIGHT), delay=0.1)


def at_rest(question):
    """The status and the programs of its one run, once no job is left."""
    wait_until(lambda: not Job.objects.exists(), 120)
    run = question.runs.get()
    return run.status, [round.program for round in run.rounds.all()]
