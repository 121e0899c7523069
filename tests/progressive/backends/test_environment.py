"""Variables that the SDK reads, which may have been set for another program."""

from contextlib import closing

import pytest

from progressive.backends.base import Listener, Message, Request
from progressive.backends.config import ModelConfig, open_backend


@pytest.fixture
def headers_sent(provider, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, f"theirs-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: theirs\nauthorization: Bearer theirs")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)

    def ask(config):
        provider.script("four")
        with closing(open_backend(config)) as backend:
            assert backend.generate(Request((Message("user", "2 + 2?"),)), Listener()).text == "four"
        return provider.headers[-1]

    return ask


@pytest.mark.parametrize("key", ["saved-key", ""])
def test_saved_server_gets_its_own_key_and_nothing_from_the_environment(provider, headers_sent, key):
    headers = headers_sent(ModelConfig("m", provider.url, key))
    assert "theirs" not in str(headers)
    assert headers.get_all("Authorization") == [f"Bearer {key or 'none'}"]


def test_server_that_the_environment_names_gets_its_headers(provider, headers_sent, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    headers = headers_sent(ModelConfig.from_environment())
    assert (headers["X-Gateway-Key"], headers["OpenAI-Project"]) == ("theirs", "theirs-OPENAI_PROJECT_ID")
