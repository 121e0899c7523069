import pytest
from django.core.exceptions import PermissionDenied

from progressive.backends.base import ModelInfo
from progressive.backends.config import ModelConfig
from progressive.backends.defaults import LOCAL_MODEL
from tests.provider import Refuse
from tests.server import fence
from tests.study import Lesson
from tutor.language_models import backends
from tutor.language_models.actions import choose_model, record_model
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
    assert config_for(Purpose.SOLVING) == config_for(Purpose.TUTORING) == ModelConfig(LOCAL_MODEL)
    assert "HuggingFaceTB/SmolLM3-3B" in client.get("/settings/").text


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
    assert (response.status_code, config_for(Purpose.SOLVING), provider.requests) == (
        403,
        ModelConfig(LOCAL_MODEL),
        [],
    )


@pytest.mark.parametrize(
    ("saved", "typed", "is_kept"),
    [
        ("http://gpu-box:8001/v1", "http://gpu-box:8001/v1/", True),
        ("https://ai.example/v1/", "HTTPS://AI.example:443/v1/chat/completions", True),
        ("http://localhost:8001", "http://127.0.0.1:8001/v1", True),
        ("", "https://api.openai.com/v1/", True),
        ("https://api.openai.com", "", True),
        ("https://ai.example/v1", "http://ai.example/v1", False),
        ("https://ai.example/v1", "https://ai.example:8443/v1", False),
        ("https://gateway.example/one/v1", "https://gateway.example/two/v1", False),
        ("", "https://api.openai.com.example/v1", False),
        ("", "https://api.openai.com@ai.example/v1", False),
    ],
)
def test_stored_key_follows_a_respelt_address_and_no_other(choose, saved, typed, is_kept):
    choose(base_url=saved, api_key=KEY)
    page = choose(base_url=typed)
    assert config_for(Purpose.SOLVING).api_key == (KEY if is_kept else "")
    assert ("it has been removed" in page) is not is_kept


def test_run_goes_on_after_its_servers_address_is_respelt(choose, press, provider, question):
    choose(api_key=KEY)
    provider.script(fence("const answer = 6 + 7;"), fence("const answer = 6 * 7;"))
    press(f"/questions/{question.pk}/solve/")
    choose(base_url=f"{provider.url}/")
    press(f"/rounds/{question.runs.get().rounds.get().pk}/reject/")
    assert [headers["Authorization"] for headers in provider.headers] == [f"Bearer {KEY}"] * 2


@pytest.mark.parametrize("reply", ["", "<think>They want a greeting.</think>"])
def test_empty_reply_fails_the_test(choose, provider, reply):
    provider.script(reply)
    assert "big-model sent an empty reply" in choose(test=True)


def test_progtutors_own_address_is_refused(choose):
    assert "own address" in choose(base_url="http://testserver/v1")
    assert not config_for(Purpose.SOLVING).uses_server


@pytest.mark.parametrize(
    ("saved", "used"),
    [
        (None, ModelConfig(api_key="variable")),
        ({"source": "local", "name": ""}, ModelConfig(LOCAL_MODEL)),
        ({"base_url": "http://gpu-box/v1"}, ModelConfig("big-model", "http://gpu-box/v1")),
        ({"base_url": ""}, ModelConfig("big-model", "", "variable")),
        ({"base_url": "", "api_key": KEY}, ModelConfig("big-model", "", KEY)),
    ],
)
def test_a_key_alone_never_overrules_a_saved_choice(choose, monkeypatch, saved, used):
    monkeypatch.setenv("OPENAI_API_KEY", "variable")
    if saved:
        choose(**saved)
    assert config_for(Purpose.SOLVING) == config_for(Purpose.TUTORING) == used


def test_chat_goes_to_the_saved_server_without_another_programs_key(
    choose, provider, teacher, notebook, do_jobs, monkeypatch
):
    choose("tutoring")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert config_for(Purpose.TUTORING).base_url == provider.url
    lesson = Lesson(teacher, notebook, do_jobs)
    provider.default = "What do you know so far?"
    lesson.enrol("Maya Okafor", "maya").open(lesson.set_crates()).ask("Help")
    assert {headers["Authorization"] for headers in provider.headers} == {"Bearer none"}


@pytest.mark.parametrize(
    ("saved", "to_teachers", "to_students"),
    [
        ({"source": "local"}, "It runs on this computer", "runs on your school's computer"),
        ({}, "a model server on this computer", "runs on your school's computer"),
        ({"base_url": "", "api_key": KEY}, "they are sent to OpenAI", "a company outside your school"),
        ({"base_url": "https://me:pw@ai.example/v1"}, "sent to ai.example.", "another computer (ai.example)"),
    ],
)
def test_pages_say_where_text_goes(choose, client, teacher, notebook, saved, to_teachers, to_students):
    choose(**saved)
    lesson = Lesson(teacher, notebook)
    lesson.allow(own_questions_allowed=True)
    student = lesson.enrol("Maya Okafor", "maya").open(lesson.set_crates())
    assert to_teachers in client.get("/settings/models/badge/").text
    assert to_students in student.page
    assert to_students in student.client.get(f"/study/classes/{lesson.classroom.pk}/own/").text


def test_top_bar_says_where_chat_goes_when_that_differs(choose, client):
    choose("tutoring", base_url="https://ai.example/v1")
    badge = client.get("/settings/models/badge/").text
    assert "It runs on this computer" in badge
    assert "sent to ai.example" in badge


def test_settings_offer_the_servers_list_and_give_notice_of_a_shutdown(choose, client, provider):
    provider.models = [{"id": "big-model", "shutdown_date": "2999-01-14"}, "new-model"]
    provider.script("Hello!")
    page = choose(test=True)
    assert '<option value="new-model">' in page
    assert "shuts this model down on 14 January 2999" in client.get("/settings/models/badge/").text


def test_start_learns_of_a_shutdown_of_a_model_in_use(choose, client, provider):
    provider.script("Hello!")
    choose(test=True)
    provider.models = [{"id": "big-model", "shutdown_date": "2020-01-14"}]
    backends.warm_up()
    assert "retired this model on 14 January 2020" in client.get("/settings/models/badge/").text


def test_retired_model_pauses_the_run_and_settings_say_so(choose, press, client, provider, question):
    choose()
    provider.models = ["new-model"]
    provider.script(Refuse(404, "The model `big-model` has been deprecated"), fence("const answer = 6 * 7;"))
    press(f"/questions/{question.pk}/solve/")
    run = question.runs.get()
    assert 'has retired the model "big-model"' in run.reason
    assert "The server offers new-model." in run.reason
    page = client.get("/settings/models/").text
    assert "has retired the model" in page
    assert '<option value="new-model">' in page
    choose(name="new-model")
    press(f"/runs/{run.pk}/resume/")
    assert question.runs.get().model == "new-model"


def test_run_that_began_on_a_model_since_retired_says_to_start_again(
    choose, press, client, provider, question
):
    choose()
    provider.script(fence("const answer = 6 + 7;"), Refuse(404, "The model `big-model` has been deprecated"))
    press(f"/questions/{question.pk}/solve/")
    choose(name="new-model")
    press(f"/rounds/{question.runs.get().rounds.get().pk}/reject/")
    assert "Start again to use the one in Settings" in question.runs.get().reason
    assert "has retired" not in client.get("/settings/models/").text
    provider.script(fence("const answer = 6 * 7;"))
    press(f"/questions/{question.pk}/solve/")
    assert question.runs.last().model == "new-model"


def test_old_default_is_not_named_after_an_upgrade(choose, client, monkeypatch):
    choose(base_url="", api_key=KEY, name="")
    with monkeypatch.context() as before:
        before.setattr("progressive.backends.defaults.OPENAI_MODEL", "gpt-4.1-mini")
        record_model(config_for(Purpose.SOLVING), ModelInfo("gpt-4.1-mini", "server"))
    assert "gpt-6-luna" in client.get("/settings/models/badge/").text
