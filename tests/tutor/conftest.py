"""One administrator, one colleague and one stranger, and jobs that run when a test says so."""

import pytest
from django.test import Client

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Listener
from tutor.accounts.models import User
from tutor.jobs.actions import claim
from tutor.jobs.worker import work
from tutor.language_models import backends


@pytest.fixture
def teacher(transactional_db):
    return User.objects.create(username="owner", name="Owner", is_administrator=True)


@pytest.fixture
def colleague(transactional_db):
    return User.objects.create(username="colleague", name="Colleague")


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def client(teacher):
    return signed_in(teacher)


@pytest.fixture
def colleagues_client(colleague):
    return signed_in(colleague)


@pytest.fixture
def notebook(teacher):
    return add_notebook(teacher, "Arithmetic")


@pytest.fixture
def question(notebook):
    return add_question(notebook, Draft("What is 6 times 7?"))


@pytest.fixture
def model(provider, monkeypatch):
    """The provider, set as the site's model."""
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("PROGTUTOR_MODEL", "test-model")
    return provider


@pytest.fixture
def do_jobs(transactional_db):
    def do_jobs():
        while job := claim():
            work(job, Listener())

    yield do_jobs
    backends.close_all()


@pytest.fixture
def press(client, do_jobs):
    """Post as a button of the page does, and let the work that follows finish."""

    def press(path, status=204, **data):
        response = client.post(path, data, headers={"HX-Request": "true"})
        assert response.status_code == status, response.text
        do_jobs()
        return response

    return press


@pytest.fixture
def solve(press, model, question):
    def solve(*programs, question=question):
        model.script(*(f"```js\n{p}\n```" if isinstance(p, str) else p for p in programs))
        press(f"/questions/{question.pk}/solve/")
        return question.runs.last()

    return solve
