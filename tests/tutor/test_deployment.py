import subprocess
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from tests.server import Installation
from tests.services.servers import free_port
from tutor import deployment

MANAGE = Path(__file__).parents[2] / "manage.py"
READERS = {
    "DATABASE_URL": lambda: deployment.database(Path()),
    "REDIS_URL": deployment.redis_url,
    "PROGTUTOR_URL": deployment.public_url,
    "PROGTUTOR_SECRET_KEY": deployment.secret_key,
    "PROGTUTOR_PROXIES": lambda: deployment.proxies(""),
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://ann:hunter2@db/school"),
        ("DATABASE_URL", "postgresql://ann:hunter2@db"),
        ("DATABASE_URL", "postgresql://ann:hunter2@x@db/school"),
        ("DATABASE_URL", "postgresql://ann:hunter2/x@db/school"),
        ("DATABASE_URL", "postgresql://ann:hunter2%zz@db/school"),
        ("REDIS_URL", "hunter2@cache:6379"),
        ("REDIS_URL", "redis://:hunter2#x@cache/0"),
        ("REDIS_URL", "redis://:hunter2@cache:port/0"),
        ("PROGTUTOR_URL", "maths.example.org"),
        ("PROGTUTOR_URL", "https://example.org/maths"),
        ("PROGTUTOR_SECRET_KEY", "hunter2"),
        ("PROGTUTOR_PROXIES", "*"),
    ],
)
def test_bad_variable_is_named_and_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        READERS[name]()
    assert "hunter2" not in str(refusal.value)


def test_database_url_may_hold_an_encoded_password_and_options(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://ann:a%40b%2Fc@db:6543/school?sslmode=require")
    database = deployment.database(Path())
    assert (database["PASSWORD"], database["PORT"], database["NAME"]) == ("a@b/c", "6543", "school")
    assert database["OPTIONS"]["sslmode"] == "require"


def test_forwarded_headers_are_believed_only_of_a_site_with_a_public_address():
    assert deployment.proxies("") == []
    assert deployment.proxies("https://maths.example.org") == ["127.0.0.1", "::1"]


def test_healthz_says_when_the_database_is_away(client):
    def refuse(*query):
        raise OperationalError

    assert client.get("/healthz").json() == {"status": "ok"}
    client.logout()
    with connection.execute_wrapper(refuse):
        response = client.get("/healthz")
    assert (response.status_code, response.json()) == (503, {"status": "no database"})


@pytest.mark.slow
def test_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Installation(tmp_path, PROGTUTOR_URL="https://maths.example.org")
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=site.environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["worker"], {}, "needs REDIS_URL"),
        (["serve", "--port=0", "--no-browser", "--processes=2"], {}, "need REDIS_URL"),
        (["worker"], {"REDIS_URL": "redis://:hunter2@127.0.0.1:%s/0"}, "Cannot use the Redis"),
        (["serve", "--port=0"], {"DATABASE_URL": "postgresql://a:hunter2@127.0.0.1:%s/b"}, "DATABASE_URL"),
    ],
)
def test_start_that_cannot_work_says_why_in_one_line(tmp_path_factory, arguments, variables, words):
    folder = tmp_path_factory.getbasetemp() / "refused-starts"
    folder.mkdir(exist_ok=True)
    done = Installation(folder, **{name: url % free_port() for name, url in variables.items()}).run(
        *arguments
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, words in line, "hunter2" in line) == (1, True, False)
