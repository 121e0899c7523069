import os
import shutil
from pathlib import Path

import pytest

from tests.provider import Provider
from tests.server import Installation

QUERY_FIXTURES = {"db", "transactional_db"}


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql", action="store_true", help="Run only the tests that use the database, on PostgreSQL."
    )
    parser.addoption("--screenshots", type=Path, metavar="DIR", help="Keep a picture of each audited page.")


def pytest_configure(config):
    config.addinivalue_line("markers", "school: applies only to a school's server, so it needs --postgresql")


def pytest_collection_modifyitems(config, items):
    on_postgresql = config.getoption("--postgresql")

    def wanted(item):
        if on_postgresql:
            too_long_to_repeat = item.get_closest_marker("browser") or item.get_closest_marker("model")
            return item.get_closest_marker("school") or (_uses_the_database(item) and not too_long_to_repeat)
        return not item.get_closest_marker("school")

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


def _uses_the_database(item):
    return bool(QUERY_FIXTURES & {*item.fixturenames} or item.get_closest_marker("django_db"))


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, request):
    if request.config.getoption("--postgresql"):
        from django.conf import settings
        from django.db import connections

        from tutor import deployment

        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DATABASE_URL", request.getfixturevalue("postgresql").url())
            database = deployment.database(settings.DATA_DIR)
        settings.DATABASES["default"] = database
        connections.configure_settings(settings.DATABASES)
        connections["default"] = connections.create_connection("default")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Django would make its permissions again after every test. The site uses none."""
    from django.contrib.contenttypes.management import create_contenttypes
    from django.db.models.signals import post_migrate

    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


@pytest.fixture(scope="session")
def missing():
    """Skip a test that lacks a program or a model, with the reason. In CI that is a failure."""

    def report(reason):
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)

    return report


@pytest.fixture(scope="session")
def require_program(missing):
    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        return missing(f"This test needs {names[0]}, which is not on the PATH.")

    return find


@pytest.fixture(scope="session")
def postgresql(missing):
    """`postgresql.new_database()` is a DATABASE_URL."""
    from tests.services import servers

    if not servers.postgresql_folder():
        missing("This test needs PostgreSQL's server, which is not installed.")
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def redis(require_program):
    """`redis.url` is a REDIS_URL."""
    from tests.services import servers

    require_program("redis-server")
    with servers.Redis() as server:
        yield server


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def installation(tmp_path, provider):
    installation = Installation(tmp_path, OPENAI_BASE_URL=provider.url, PROGTUTOR_MODEL="test-model")
    yield installation
    installation.stop()
