import pytest
from django.core.exceptions import PermissionDenied

from progressive.backends.config import ModelConfig
from tests.provider import Refuse
from tutor.language_models.actions import choose_model
from tutor.language_models.models import Purpose, Source
from tutor.language_models.selectors import config_for

KEY = "sk-secret-12345"


@pytest.fixture
def choose(client, provider, do_jobs):
    def choose(purpose="solving", test=False, **fields):
        fields = {"source": "server", "base_url": provider.url, "name": "big-model", **fields}
        data = {"purpose": purpose, **{f"{purpose}-{name}": value for name, value in fields.items()}}
        response = client.post("/settings/models/", data | ({"test": ""} if test else {}))
        do_jobs()
        return client.get(response.url).text if response.status_code == 302 else response.text

    return choose


def test_with_nothing_set_a_local_model_is_named(client):
    assert config_for(Purpose.SOLVING) == config_for(Purpose.TUTORING) == ModelConfig()
    assert "Qwen/Qwen2.5-1.5B-Instruct" in client.get("/settings/").text


def test_connection_is_tested_and_the_key_is_never_shown_again(choose, provider):
    provider.script("Hello!", Refuse(401, f"Incorrect key {KEY}"))
    passed, failed = choose(api_key=KEY, test=True), choose(test=True)
    assert "big-model answered" in passed
    assert "The test failed" in failed
    assert [headers["Authorization"] for headers in provider.headers] == [f"Bearer {KEY}"] * 2
    assert KEY not in passed + failed + choose(api_key=KEY, base_url="nonsense")


@pytest.mark.parametrize(
    "change", [{"base_url": "http://127.0.0.1:1/v1"}, {"forget_key": "on"}, {"source": "local"}]
)
def test_stored_key_is_dropped_on_request_or_for_another_address(choose, change):
    choose(api_key=KEY)
    choose(**change)
    assert config_for(Purpose.SOLVING).api_key == ""


@pytest.mark.parametrize(
    ("address", "problem"),
    [("localhost:11434", "starts with http"), ("http://[", "starts with http"), ("", "OpenAI key")],
)
def test_bad_address_is_refused(choose, address, problem):
    assert problem in choose(base_url=address)
    assert not config_for(Purpose.SOLVING).uses_server


def test_tutoring_model_explains_while_the_solving_model_solves(choose, press, provider, question):
    choose()
    choose("tutoring", name="kind-model")
    provider.script("const answer = 6 * 7;", "Because.")
    press(f"/questions/{question.pk}/solve/")
    press(f"/questions/{question.pk}/explain/")
    assert [request["model"] for request in provider.requests] == ["big-model", "kind-model"]


def test_variables_win(choose, provider, monkeypatch):
    choose(api_key=KEY)
    monkeypatch.setenv("PROGTUTOR_MODEL", "named")
    assert config_for(Purpose.SOLVING) == ModelConfig("named", provider.url, KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert config_for(Purpose.TUTORING) == ModelConfig("named", "http://127.0.0.1:1/v1")


def test_only_an_administrator_sets_a_servers_address(colleague, colleagues_client, provider):
    fields = {"solving-source": "server", "solving-base_url": provider.url, "solving-name": "big-model"}
    response = colleagues_client.post("/settings/models/", {"purpose": "solving", "test": "", **fields})
    with pytest.raises(PermissionDenied):
        choose_model(colleague, Purpose.SOLVING, Source.SERVER, ModelConfig(base_url=provider.url))
    assert (response.status_code, config_for(Purpose.SOLVING), provider.requests) == (403, ModelConfig(), [])
