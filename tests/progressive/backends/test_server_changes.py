"""A server whose circumstances differ from the usual, or change."""

from contextlib import closing

import pytest

from progressive.backends.base import Listener, Message, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from tests.provider import Provider, Refuse

REQUEST = Request((Message("user", "2 + 2?"),))


@pytest.fixture
def backend(provider):
    with closing(open_backend(ModelConfig(base_url=provider.url))) as backend:
        yield backend


def test_server_with_a_short_context_is_asked_again_without_a_limit(backend, provider):
    provider.script(
        Refuse(400, "You requested 4096 output tokens and your prompt contains 900 input tokens."), "4"
    )
    assert backend.generate(REQUEST, Listener()).text == "4"
    assert "max_tokens" not in provider.requests[1]


def test_server_that_changed_its_model_is_asked_for_the_new_name(backend, provider):
    provider.script(Refuse(404, "No such model."))
    with pytest.raises(ModelUnavailable):
        backend.generate(REQUEST, Listener())
    provider.models = ["new-model"]
    assert backend.prepare(Listener()).name == "new-model"


def test_server_on_this_computer_is_reached_without_the_proxy(backend, provider, monkeypatch):
    with Provider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        provider.script("4")
        assert (backend.generate(REQUEST, Listener()).text, proxy.paths) == ("4", [])
