"""Real processes on the tests' own database: the default deployment, or with --postgresql a school's."""

import pytest
from django.db import connection

from tests.provider import Provider
from tests.services.deployment import Deployment, Visitor
from tests.services.steps import TwoRounds
from tests.tutor.conftest import colleague, notebook, question, teacher  # noqa: F401


@pytest.fixture(scope="module")
def model_server():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def variables(request, django_db_setup, model_server):
    variables = {"OPENAI_BASE_URL": model_server.url, "PROGTUTOR_MODEL": "test-model"}
    if connection.vendor == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").url(
            connection.settings_dict["NAME"]
        )
        variables["REDIS_URL"] = request.getfixturevalue("redis").url
    return variables


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, variables):
    folder = tmp_path_factory.mktemp("deployment")
    with Deployment(folder, processes=2, PROGTUTOR_LEASE_SECONDS="3", **variables) as deployment:
        yield deployment


@pytest.fixture
def site(deployment, transactional_db):
    yield deployment.up()
    print(deployment.logs())


@pytest.fixture
def owner(site, teacher):  # noqa: F811
    return Visitor(site, teacher)


@pytest.fixture
def model(model_server):
    model_server.default = model = TwoRounds()
    yield model
    model.release.set()


@pytest.fixture
def mid_run(owner, question, model):  # noqa: F811
    """The first round is stored, and the model has been asked for the second."""
    assert owner.post(f"/questions/{question.pk}/solve/") == 204
    assert model.held.wait(60)
