"""The stored local model, the list of measured ones, and the page that follows the first account."""

import pytest
from django.test import Client

from progressive.backends.base import ModelInfo
from progressive.backends.config import ModelConfig
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.local import hub, machine
from progressive.backends.local.machine import GB
from progressive.backends.measured import MEASURED
from tests.server import PASSWORD
from tests.study import words_of
from tutor.accounts.actions import invite_first_administrator, invite_teacher
from tutor.jobs.models import Job
from tutor.language_models import selectors
from tutor.language_models.actions import record_model, record_test
from tutor.language_models.models import Adapter, LocalModel, Purpose
from tutor.language_models.selectors import config_for

WELCOME, SETTINGS = "/settings/models/welcome/", "/settings/models/"
SMALLER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@pytest.fixture(autouse=True)
def computer(monkeypatch):
    def computer(memory=16, free=12, disk=100):
        monkeypatch.setattr(machine, "total_memory", lambda: memory * GB)
        monkeypatch.setattr(machine, "free_memory", lambda: free * GB)
        monkeypatch.setattr(hub, "free_disk", lambda: disk * GB)
        monkeypatch.setattr(hub, "is_downloaded", lambda name: False)

    computer()
    return computer


def words(client, path):
    return words_of(client.get(path, follow=True).text)


def join(link):
    fields = {"name": "Ada", "username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(link, fields, follow=True)


def test_the_default_is_the_best_of_the_measured_models():
    shares = [model.right / model.of for model in MEASURED.values()]
    assert (next(iter(MEASURED)), shares) == (LOCAL_MODEL, sorted(shares, reverse=True))


def test_first_account_is_asked_and_nothing_starts_until_it_answers(transactional_db):
    page = join(invite_first_administrator())
    assert page.request["PATH_INFO"] == WELCOME
    model = MEASURED[LOCAL_MODEL]
    for fact in (f"{model.download} GB", f"{model.disk:.1f} GB", "minutes at 50 Mbit/s", "Skip for now"):
        assert fact in words_of(page.text)
    assert not Job.objects.exists()


def test_an_invited_teacher_is_not_asked(teacher):
    assert "Where should" not in join(invite_teacher(teacher, "Ada")).text


@pytest.mark.parametrize(
    "variable",
    [("OPENAI_BASE_URL", "http://127.0.0.1:1/v1"), ("OPENAI_API_KEY", "key"), ("PROGTUTOR_MODEL", "named")],
)
def test_a_variable_leaves_nothing_to_ask(client, monkeypatch, variable):
    monkeypatch.setenv(*variable)
    assert client.get(WELCOME).url == "/"


def test_a_server_is_saved_and_tested_on_the_first_page(client, provider, do_jobs):
    assert "address, or an OpenAI key" in client.post(WELCOME, {"solving-base_url": ""}).text
    provider.script("Hello!")
    client.post(WELCOME, {"solving-base_url": provider.url, "solving-name": "big-model"})
    do_jobs()
    assert config_for(Purpose.SOLVING) == ModelConfig("big-model", provider.url)
    assert "The test passed" in words(client, WELCOME)
    assert "Open the workspace" in words(client, WELCOME)


def test_choosing_this_computer_starts_at_once_and_a_failure_can_be_retried(client, colleagues_client):
    assert client.post(f"{SETTINGS}use/", {"name": LOCAL_MODEL, "first": "1"}).url == "/"
    assert "Getting the model ready" in words(client, "/")
    assert "Getting the model ready" not in words(colleagues_client, "/")
    Job.objects.all().delete()
    record_test(config_for(Purpose.SOLVING), passed=False, result="Check the internet connection.")
    assert "The model is not ready. Check the internet connection." in words(client, "/")
    client.post(f"{SETTINGS}retry/")
    assert "Getting the model ready" in words(client, "/")


def test_saving_the_same_choice_does_not_stop_its_download(client):
    client.post(f"{SETTINGS}use/", {"name": LOCAL_MODEL})
    job = Job.objects.get()
    client.post(SETTINGS, {"purpose": "solving", "solving-source": "local"})
    assert Job.objects.get().pk == job.pk
    client.post(f"{SETTINGS}use/", {"name": SMALLER})
    assert Job.objects.get().pk != job.pk


def test_a_model_that_was_used_without_a_choice_outlasts_the_next_default(client, monkeypatch):
    record_model(config_for(Purpose.SOLVING), ModelInfo(LOCAL_MODEL, "an engine"))
    monkeypatch.setattr(selectors, "LOCAL_MODEL", "a-later-default")
    assert config_for(Purpose.SOLVING) == ModelConfig(LOCAL_MODEL)
    assert "now recommends" not in words(client, "/")


def test_an_earlier_model_and_its_adapter_stay_until_an_administrator_changes_it(client, colleagues_client):
    LocalModel.objects.create(name=SMALLER)
    adapter = Adapter.objects.create(name="ours", model=SMALLER, activated="2026-01-01T00:00Z")
    assert config_for(Purpose.SOLVING) == selectors.adapted(adapter)
    assert "now recommends the model SmolLM3-3B" in words(client, "/")
    assert f"Yours got {MEASURED[SMALLER].right} of" in words(client, "/")
    assert "Your adapter fits only" in words(client, SETTINGS)
    assert colleagues_client.post(f"{SETTINGS}use/", {"name": LOCAL_MODEL}).status_code == 403
    client.post(f"{SETTINGS}keep/")
    assert "now recommends" not in words(client, "/")
    assert config_for(Purpose.SOLVING) == selectors.adapted(adapter)
    client.post(f"{SETTINGS}use/", {"name": LOCAL_MODEL})
    assert config_for(Purpose.SOLVING) == config_for(Purpose.TUTORING) == ModelConfig(LOCAL_MODEL)
    client.post(f"{SETTINGS}use/", {"name": SMALLER})
    assert config_for(Purpose.SOLVING) == selectors.adapted(adapter)


def test_settings_list_each_measured_model_and_take_any_other(client):
    page = words(client, SETTINGS)
    for model in MEASURED.values():
        assert model.short_name in page
        assert f"{model.right} of {model.of}" in page
    assert "too little memory" not in page
    assert client.post(f"{SETTINGS}use/", {"name": "someone/other"}).status_code == 409
    client.post(SETTINGS, {"purpose": "solving", "solving-source": "local", "solving-name": "someone/other"})
    assert config_for(Purpose.SOLVING) == ModelConfig("someone/other")


def test_a_small_computer_is_told_so_and_offered_what_fits(client, computer):
    computer(memory=4, free=3)
    LocalModel.objects.create(name=SMALLER)
    assert words(client, SETTINGS).count("This computer has too little memory for it: 4.0 GB") == 1
    assert f'value="{SMALLER}"' in client.get(WELCOME).text
    assert "too little memory for the recommended model" in words(client, WELCOME)
    assert "now recommends" not in words(client, "/")
    computer(memory=1, free=1)
    assert "Use this computer" not in words(client, WELCOME)


def test_memory_and_disk_that_are_taken_are_named_before_the_download(client, computer):
    computer(free=2, disk=5)
    assert "2.0 GB is free. Close other programs" in words(client, WELCOME)
    assert "of disk space, and 5.0 GB is free" in words(client, WELCOME)
