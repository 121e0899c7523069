import threading

import pytest
from django.utils import timezone

from progressive.backends.base import Cancelled, Listener
from progressive.backends.server.backend import Patience
from progressive.loop import Rules
from tests.provider import Stall
from tests.server import fence, wait_until
from tutor.jobs import actions
from tutor.jobs.models import Job
from tutor.jobs.registry import TASKS
from tutor.jobs.threads import WorkerThreads
from tutor.jobs.worker import work
from tutor.language_models import backends
from tutor.workspace.actions import runs
from tutor.workspace.models import Run

RIGHT = fence("const answer = 6 * 7;")


@pytest.fixture
def run(teacher, question, model, do_jobs):
    return runs.start_run(teacher, question, Rules())


def expire_leases():
    Job.objects.update(lease_ends=timezone.now())


def test_leased_job_is_claimed_again_only_when_the_lease_has_ended(run):
    first = actions.claim()
    assert actions.claim() is None
    expire_leases()
    assert actions.claim().lease != first.lease


def test_chat_goes_ahead_of_batch_work(transactional_db):
    Job.objects.create(task="run", subject_id=1, priority=Job.Priority.BATCH)
    actions.enqueue("run", 2)
    assert [actions.claim().subject_id, actions.claim().subject_id] == [2, 1]


def test_worker_that_lost_its_lease_commits_nothing(run, model):
    model.script(fence("const answer = 1 + 1;"), RIGHT)
    slow = actions.claim()
    expire_leases()
    successor = actions.claim()
    work(slow, Listener())
    assert not run.rounds.exists()
    model.default = RIGHT
    work(successor, Listener())
    assert (run.rounds.count(), Job.objects.filter(task="run").count()) == (1, 0)


def test_job_that_keeps_killing_its_worker_pauses_the_run(run, do_jobs, model):
    for _ in range(5):
        actions.claim()
        expire_leases()
    do_jobs()
    assert (Run.objects.get().status, model.requests) == ("paused", [])


def test_unexpected_error_pauses_the_run(run, do_jobs, caplog):
    Run.objects.update(marking={"decimal_places": "not a number"})
    do_jobs()
    assert "Something went wrong" in Run.objects.get(status="paused").reason
    assert "decimal_places" in caplog.text


def test_stop_hangs_up_on_the_model_and_keeps_no_round(run, model):
    model.script(Stall("```js\nconst half = 1;"), RIGHT)
    with WorkerThreads():
        wait_until(lambda: "half" in Job.objects.get().text)
        runs.stop_run(run)
        assert model.hung_up.wait(30)
        assert (Run.objects.get().status, run.rounds.count()) == ("stopped", 0)
        runs.resume_run(run)
        wait_until(Run.objects.filter(status="unjudged").exists)


def test_shutdown_hands_the_job_back(run, model):
    model.script(Stall("thinking"))
    with WorkerThreads():
        wait_until(lambda: model.requests)
    wait_until(lambda: not any(thread.name == "worker-chat" for thread in threading.enumerate()))
    assert Job.objects.get().lease is None


def test_lease_is_renewed_while_the_model_is_silent(run, model):
    model.script(Stall())
    with WorkerThreads():
        wait_until(lambda: model.requests)
        first = Job.objects.get().lease_ends
        assert wait_until(lambda: Job.objects.get().lease_ends > first)


class Endless:
    def step(self, subject_id, listener):
        listener.cancel.wait()
        raise Cancelled


def test_full_queues_of_training_and_batch_work_hold_up_no_chat(
    teacher, question, model, do_jobs, monkeypatch
):
    monkeypatch.setitem(TASKS, "endless", Endless())
    for subject in range(10):
        actions.enqueue("endless", subject, Job.Priority.TRAINING if subject < 2 else Job.Priority.BATCH)
    model.script(RIGHT)
    with WorkerThreads():
        busy = Job.objects.filter(task="endless").exclude(lease=None)
        wait_until(lambda: busy.count() == 7)
        runs.start_run(teacher, question, Rules())
        wait_until(Run.objects.filter(status="unjudged").exists)
        assert [job.queue for job in busy] == [*["batch"] * 6, "training"]


@pytest.mark.parametrize("stall", [Stall(), Stall("```js\nconst half")], ids=["at once", "in mid-reply"])
def test_provider_that_stalls_pauses_the_run_and_uses_no_round(run, model, do_jobs, monkeypatch, stall):
    hasty = Patience(retry_waits=(0, 0), first_token=0.5, next_token=0.2)
    with monkeypatch.context() as patch:
        patch.setattr("progressive.backends.server.backend.Patience", lambda: hasty)
        model.default = stall
        do_jobs()
    assert "stopped answering" in Run.objects.get(status="paused").reason
    assert not run.rounds.exists()
    backends.close_all()
    model.default = RIGHT
    runs.resume_run(run)
    do_jobs()
    assert (Run.objects.get().status, run.rounds.count()) == ("unjudged", 1)
