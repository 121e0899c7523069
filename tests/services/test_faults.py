"""Every run finishes or waits with a clear reason. No round, note or attempt is lost or doubled."""

import socket as sockets
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from django.db import connection
from websockets import ConnectionClosed, InvalidStatus

from notebooks_app.actions.questions import add_question
from notebooks_app.actions.sharing import share
from notebooks_app.drafts import Draft
from notebooks_app.models import Note
from tests.provider import Cut, Refuse
from tests.server import fence, wait_until
from tests.services.deployment import Visitor
from tests.services.steps import BROKEN, RIGHT, at_once, at_rest, hear
from tests.study import KEY, Lesson
from tutor.classroom.models import Attempt
from tutor.workspace.models import Batch

pytestmark = pytest.mark.slow

FINISHED = ("unjudged", [BROKEN, RIGHT])


@pytest.fixture
def pupil(site, teacher, notebook):
    """With the page of a question open."""
    lesson = Lesson(teacher, notebook)
    student = lesson.enrol("Ana Silva", "ana").open(lesson.set_crates())
    pupil = Visitor(site, student.user)
    pupil.work = f"/study/work/{student.work_id}/"
    pupil.answer = lambda text: pupil.post(pupil.work + "answer/", text=text, seen=student.seen)
    return pupil


@pytest.fixture
def writes(owner, pupil, question):
    """A note and an attempt go in before the fault. Afterwards both are sent again, as by a page that never
    heard back, and then one more of each."""
    note = partial(owner.post, f"/questions/{question.pk}/note/")
    assert (note(base="", text="Before\n"), pupil.answer("1")) == (200, 204)

    def check():
        assert (Note.objects.get().text, Attempt.objects.get().text) == ("Before\n", "1")
        assert (note(base="", text="Before\n"), pupil.answer("1")) == (200, 204)
        assert (note(base="Before\n", text="Before\nAfter\n"), pupil.answer(KEY)) == (200, 204)
        assert Note.objects.get().text == "Before\nAfter\n"
        assert [attempt.text for attempt in Attempt.objects.all()] == ["1", KEY]

    return check


def gone(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_until(lambda: all(map(ended, processes)))


def test_killed_server(site, question, model, writes, mid_run):
    children = psutil.Process(site.process.pid).children(recursive=True)
    site.kill()
    assert gone(children)
    model.release.set()
    site.up()
    assert at_rest(question) == FINISHED
    writes()


@pytest.mark.school
def test_new_server_waits_for_the_port_that_orphans_hold(site, owner):
    orphans = site.web_processes()
    for orphan in orphans:
        orphan.suspend()
    site.kill()
    with ThreadPoolExecutor() as pool:
        starting = pool.submit(site.up)
        try:
            wait_until(lambda: starting.done() or "Waiting for it" in site.log.read_text())
        finally:
            for orphan in orphans:
                orphan.resume()
        starting.result()
    assert gone(orphans)
    assert owner.request("GET", "/healthz").status_code == 200


@pytest.mark.school
def test_killed_web_process_is_replaced(site, question, model, writes, mid_run):
    victim, _other = site.web_processes()
    victim.kill()
    assert gone([victim])
    model.release.set()
    writes()
    assert at_rest(question) == FINISHED
    assert wait_until(lambda: len(site.web_processes()) == 2)


@pytest.mark.school
def test_killed_worker(site, owner, question, model, mid_run):
    (worker,) = site.workers
    children = psutil.Process(worker.pid).children()
    worker.kill()
    worker.wait()
    assert gone(children)
    model.release.set()
    while "no worker is running for the chat queue" not in owner.page(f"/questions/{question.pk}/chat/"):
        time.sleep(1)
    site.up()
    assert at_rest(question) == FINISHED


def test_killed_sandbox_process(site, question, model, mid_run):
    # Frozen first, so that one of them has the program when it dies.
    victims = site.sandbox_processes()
    for victim in victims:
        victim.suspend()
    try:
        model.release.set()
        second = question.runs.get().rounds.filter(number=2)
        wait_until(second.exists)
        time.sleep(0.5)
        assert second.get().execution is None
    finally:
        for victim in victims:
            victim.kill()
    assert at_rest(question) == FINISHED
    assert second.get().record.answer.text == "42"


@pytest.mark.school
def test_redis_restarts_empty(site, owner, redis, notebook, question, model, writes, mid_run):
    with owner.socket() as first, owner.socket() as second, owner.socket() as third:
        redis.stop()
        try:
            for socket in (first, second, third):
                with pytest.raises(ConnectionClosed, match="1012"):
                    hear(socket, "nothing that is ever sent")
            with pytest.raises(InvalidStatus):
                owner.socket()
            health = owner.request("GET", "/healthz")
            assert (health.status_code, health.json()["status"]) == (503, "no redis")
            writes()
            meanwhile = add_question(notebook, Draft("What is 7 times 6?"))
            assert owner.post(f"/questions/{meanwhile.pk}/solve/") == 204
            wait_until(meanwhile.runs.get().rounds.exists)
        finally:
            redis.start()
    with owner.socket() as socket:
        model.release.set()
        hear(socket, "const")
    assert at_rest(question) == at_rest(meanwhile) == FINISHED
    assert owner.request("GET", "/healthz").status_code == 200


@pytest.mark.school
@pytest.mark.parametrize("reply_comes", ["while it is down", "afterwards"])
def test_postgresql_restarts(owner, postgresql, question, model, writes, mid_run, reply_comes):
    with owner.socket() as socket:
        connection.close()
        postgresql.stop()
        if reply_comes == "while it is down":
            model.release.set()
            time.sleep(4)
        postgresql.start()
        model.release.set()
        hear(socket, f"question-{question.pk}")
    assert at_rest(question) == FINISHED
    writes()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (Refuse(429), "is limiting requests"),
        (Refuse(500), "is having trouble"),
        (Cut("```js\nconst answer = 6"), "dropped the connection"),
    ],
    ids=["429", "500", "cut"],
)
def test_provider_fails(owner, question, model_server, fault, reason):
    model_server.script(fence(BROKEN))
    model_server.default = fault
    assert owner.post(f"/questions/{question.pk}/solve/") == 204
    assert at_rest(question) == ("paused", [BROKEN])
    assert reason in owner.page(f"/questions/{question.pk}/chat/")
    model_server.script(fault)
    model_server.default = fence(RIGHT)
    assert owner.post(f"/runs/{question.runs.get().pk}/resume/") == 204
    assert at_rest(question) == FINISHED


def test_dropped_socket(owner, question, model, mid_run):
    with owner.socket() as socket:
        model.release.set()
        hear(socket, "const")
        socket.socket.shutdown(sockets.SHUT_RDWR)
    assert at_rest(question) == FINISHED
    with owner.socket() as socket:
        assert "Approve" in owner.page(f"/questions/{question.pk}/chat/")
        owner.post(f"/questions/{question.pk}/note/", base="", text="Again")
        hear(socket, f"note-{question.pk}")


def test_idle_socket(owner, question):
    with owner.socket() as socket:
        # Past Redis's timeouts of 5 and 15 seconds, and the server's ping at 20.
        time.sleep(22)
        owner.post(f"/questions/{question.pk}/note/", base="", text="Still here")
        assert hear(socket, "note") == {"topics": [f"note-{question.pk}"]}


def test_double_clicks(owner, pupil, notebook, question, model):
    def twice(action, *arguments, **data):
        return sorted(at_once(*[partial(action, *arguments, **data)] * 2))

    assert twice(owner.post, f"/questions/{question.pk}/solve/") == [204, 204]
    assert twice(owner.post, f"/notebooks/{notebook.pk}/solve/", message="What is 7 times 6?") == [200, 200]
    add_question(notebook, Draft("What is 21 times 2?"))
    assert twice(owner.post, f"/notebooks/{notebook.pk}/solve-all/") == [204, 409]
    model.release.set()
    assert at_rest(question) == at_rest(notebook.questions.get(text="What is 7 times 6?")) == FINISHED
    assert (Batch.objects.get().status, Batch.objects.get().runs.count()) == ("done", 1)

    round = question.runs.get().rounds.last()
    assert twice(owner.post, f"/questions/{question.pk}/note/", base="", text="Mine\n") == [200, 200]
    assert twice(owner.post, f"/rounds/{round.pk}/keep-program/") == [204, 204]
    assert [Note.objects.get().text.count(words) for words in ("Mine", RIGHT)] == [1, 1]
    assert twice(owner.post, f"/rounds/{round.pk}/approve/") == [204, 409]

    for text in "12345":
        assert twice(pupil.answer, text) == [204, 204]
    assert twice(pupil.post, pupil.work + "hints/1/") == [204, 204]
    work = Attempt.objects.first().work
    assert (work.attempts.count(), work.tries, work.hints_opened) == (5, 5, 1)


def test_two_teachers_judge_one_round(site, owner, teacher, colleague, notebook, model_server):
    share(notebook, colleague)
    other, model_server.default = Visitor(site, colleague), fence(RIGHT)
    for number in range(4):
        question = add_question(notebook, Draft(f"What is 6 times 7, for table {'ABCD'[number]}?"))
        owner.post(f"/questions/{question.pk}/solve/")
        assert at_rest(question) == ("unjudged", [RIGHT])
        round = question.runs.get().rounds.get()
        statuses = at_once(
            partial(owner.post, f"/rounds/{round.pk}/approve/"),
            partial(other.post, f"/rounds/{round.pk}/reject/", reason="Add them."),
        )
        outcome = (statuses, at_rest(question), question.runs.get().rounds.first().judged_by)
        approved = ([204, 409], ("solved", [RIGHT]), teacher)
        assert outcome in (approved, ([409, 204], ("unjudged", [RIGHT, RIGHT]), colleague))
