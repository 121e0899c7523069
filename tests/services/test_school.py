"""Celery workers and several web processes. No sweeper looks twice here, so only messages start jobs."""

import time
from contextlib import ExitStack

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from tests.server import wait_until
from tests.services.deployment import Deployment, Visitor
from tests.services.steps import BROKEN, RIGHT, at_rest, hear
from tutor.jobs.models import Job, Worker

pytestmark = [pytest.mark.slow, pytest.mark.school]

PUBLIC = {"Host": "maths.example.org"}
THROUGH_PROXY = {**PUBLIC, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, variables):
    folder = tmp_path_factory.mktemp("school")
    with Deployment(folder, processes=2, workers=0, PROGTUTOR_LEASE_SECONDS="9999", **variables) as school:
        yield school


@pytest.fixture
def site(site):
    yield site
    site.stop_workers()


def test_whole_run_goes_through_a_celery_worker_to_sockets_of_each_web_process(site, owner, question, model):
    site.start_worker()
    with ExitStack() as stack:
        sockets = []
        # While one process is frozen, the other takes the connection.
        for process in site.web_processes():
            process.suspend()
            try:
                sockets.append(stack.enter_context(owner.socket()))
            finally:
                process.resume()
        assert len(sockets) == 2
        model.release.set()
        assert owner.post(f"/questions/{question.pk}/solve/") == 204
        for socket in sockets:
            assert hear(socket, "const")["element"] == f"progress-run-{question.runs.get().pk}"
            hear(socket, f"question-{question.pk}")
    assert at_rest(question) == ("unjudged", [BROKEN, RIGHT])
    assert "Traceback" not in site.logs()


def test_worker_keeps_to_its_queue_and_hands_its_job_back_when_stopped(
    site, owner, notebook, question, model
):
    chat = site.start_worker("chat")
    assert owner.request("GET", "/healthz").json()["workers"] == {"chat": 1, "batch": 0, "training": 0}
    assert owner.post(f"/notebooks/{notebook.pk}/solve-all/") == 204
    asked = add_question(notebook, Draft("What is 7 times 6?"))
    assert owner.post(f"/questions/{asked.pk}/solve/") == 204
    assert model.held.wait(60)
    assert not question.runs.get().rounds.exists()
    assert "no worker is running for the batch queue" in owner.page(f"/questions/{question.pk}/chat/")

    chat.terminate()
    assert chat.wait(30) == 0
    assert not Worker.objects.exists()
    assert [job.lease for job in Job.objects.filter(task="run")] == [None, None]
    model.release.set()
    site.start_worker("chat", "batch")
    assert at_rest(question) == at_rest(asked) == ("unjudged", [BROKEN, RIGHT])


@pytest.mark.model
@pytest.mark.timeout(900)
def test_killed_model_process_of_a_worker(site, owner, teacher, question, missing):
    teacher.max_r = 1
    teacher.save(update_fields=["max_r"])
    site.start_worker("chat", OPENAI_BASE_URL="", PROGTUTOR_MODEL="HuggingFaceTB/SmolLM2-135M-Instruct")
    assert owner.post(f"/questions/{question.pk}/solve/") == 204
    while not Job.objects.exclude(text="").exists():
        assert question.runs.get().status not in {"unjudged", "failed"}, "The run ended unseen."
        if paused := question.runs.filter(status="paused").first():
            missing(f"This test needs a model. {paused.reason}")
        time.sleep(0.05)
    (victim,) = site.children("backends.local.worker")
    victim.kill()
    wait_until(lambda: not Job.objects.filter(task="run").exists(), 600)
    assert question.runs.get().status in {"unjudged", "failed"}
    assert question.runs.get().rounds.count() == 1
    assert site.children("backends.local.worker") != [victim]


def test_behind_a_proxy_only_https_and_the_public_name_are_served(tmp_path, variables, teacher, question):
    with Deployment(tmp_path, workers=0, PROGTUTOR_URL="https://maths.example.org", **variables) as site:
        owner, page = Visitor(site.up(), teacher), f"/questions/{question.pk}/"
        assert owner.request("GET", page, PUBLIC).headers["Location"] == f"https://maths.example.org{page}"
        assert owner.request("GET", page, {**THROUGH_PROXY, "Host": "other.example.org"}).status_code == 400
        response = owner.request("GET", page, THROUGH_PROXY)
        assert (response.status_code, "Strict-Transport-Security" in response.headers) == (200, True)
        assert "Secure" in response.headers["Set-Cookie"]
        for origin, status in [("https://maths.example.org", 200), ("http://maths.example.org", 403)]:
            headers = {**THROUGH_PROXY, "Origin": origin}
            assert owner.request("POST", page + "note/", headers, data={"text": "Hi"}).status_code == status
