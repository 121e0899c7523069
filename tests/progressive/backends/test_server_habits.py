"""What particular servers do that OpenAI does not."""

from contextlib import closing
from dataclasses import replace

import pytest

from progressive.backends.base import Listener, Message, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.reasoning import without_reasoning
from tests.provider import Chunks, Page, Refuse, RefuseInList, Stream, chunk

ASK = Request((Message("user", "2 + 2?"),), max_tokens=100)


@pytest.fixture
def backend(provider):
    with closing(open_backend(ModelConfig("m", provider.url, "secret-key"))) as backend:
        yield backend


def from_ollama(prompt_tokens=20, **delta):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 5}
    return Chunks(
        [{**chunk("stop", content="four", **delta), "system_fingerprint": "fp_ollama", "usage": usage}]
    )


def test_reasoning_that_a_template_opened_is_never_taken_for_the_reply(provider, backend):
    provider.script("Add them.</think>four", "It may be five.</think>four", Stream("Maybe five", 0, "length"))
    backend.generate(ASK, Listener())
    seen = []
    backend.generate(ASK, Listener(on_text=seen.append))
    assert set(map(without_reasoning, seen)) == {"", "four"}
    assert without_reasoning(backend.generate(ASK, Listener()).text) == ""
    assert provider.requests[-1]["max_tokens"] > 8000
    provider.script("four")
    assert backend.generate(ASK, Listener()).text == "four"


def test_vllms_first_reply_is_asked_again_if_it_may_have_stopped_inside_reasoning(provider, backend):
    provider.server_name = "vllm"
    provider.script(Stream("Maybe five", 0, "length"), "Maybe five. No.</think>four")
    assert without_reasoning(backend.generate(ASK, Listener()).text) == "four"


def test_ollama_is_asked_not_to_think_once_it_has(provider, backend):
    provider.script(from_ollama(), from_ollama(reasoning="hm"), from_ollama())
    backend.sample(ASK, 3, Listener())
    assert [request.get("reasoning_effort") for request in provider.requests] == [None, None, "none"]


def test_conversation_that_ollama_cut_is_not_answered(provider, backend):
    long = replace(ASK, messages=(Message("user", "Add 12 and 30. " * 2000), *ASK.messages))
    provider.script(from_ollama(12), from_ollama(16_000))
    with pytest.raises(ModelUnavailable, match="OLLAMA_CONTEXT_LENGTH"):
        backend.generate(long, Listener())
    assert backend.generate(long, Listener()).text == "four"


@pytest.mark.parametrize("shown", ["", "fo"])
def test_hidden_reasoning_that_used_up_the_limit_gets_more_room(provider, backend, shown):
    usage = {"prompt_tokens": 9, "completion_tokens": len(shown), "total_tokens": 109}
    provider.script(Chunks([{**chunk("length", content=shown), "usage": usage}]), "four")
    assert backend.generate(ASK, Listener()).text == "four"
    assert provider.requests[1]["max_tokens"] > 8000


def test_error_in_a_list_is_read_with_its_time_to_wait(provider, backend):
    wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "41s"}
    provider.script(RefuseInList(429, "You exceeded your quota.", ({"@type": "QuotaFailure"}, wait)))
    with pytest.raises(ModelUnavailable, match=r"limiting requests \(You exceeded your quota\)"):
        backend.generate(ASK, Listener())
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (RefuseInList(400, "API key not valid. Please pass a valid API key."), "did not accept the API key"),
        (Refuse(400, "The prompt triggered the filtering system.", code="content_filter"), "content filter"),
        (Page(403), "web filter"),
    ],
)
def test_refusal_is_put_down_to_its_cause(provider, backend, refusal, words):
    provider.script(refusal)
    with pytest.raises(ModelUnavailable, match=words):
        backend.generate(ASK, Listener())
    assert len(provider.requests) == 1
