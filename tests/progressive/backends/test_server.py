import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from progressive.backends.base import Cancelled, Listener, Message, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.backends.server.backend import Patience, ServerBackend
from progressive.backends.server.dialect import join
from tests.provider import Chunks, Cut, Page, Provider, Refuse, Stall, Stream, Whole, chunk

KEY = "secret-key-123"
MESSAGES = (Message("system", "Be exact."), Message("user", "2 + 2?"))
ASK = Request(MESSAGES)
PROGRAM = "```js\nconst answer = 2 + 2;\n```"
QUICK = Patience(retry_waits=(0.01, 0.01))


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def connect(provider):
    opened = []

    def connect(name="m", url=provider.url, key=KEY, patience=QUICK):
        opened.append(ServerBackend(name, url, key, patience))
        return opened[-1]

    yield connect
    for backend in opened:
        backend.close()


@pytest.fixture
def backend(connect):
    return connect()


def test_variables_choose_the_server_and_the_key_stays_out_of_sight(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\n")
    monkeypatch.setenv("PROGTUTOR_MODEL", "m")
    config = ModelConfig.from_environment()
    assert config == ModelConfig("m", provider.url, KEY)
    assert KEY not in repr(config)
    assert isinstance(open_backend(config), ServerBackend)
    assert ModelConfig(api_key=KEY).uses_server
    assert not ModelConfig("m").uses_server


def test_the_expected_name_needs_no_request():
    assert ModelConfig().expected_name == "HuggingFaceTB/SmolLM3-3B"
    assert ModelConfig(api_key=KEY).expected_name == "gpt-6-luna"
    assert ModelConfig(base_url="http://127.0.0.1/v1").expected_name == ""
    assert ModelConfig("m", api_key=KEY).expected_name == "m"


def test_a_reply_streams_from_exactly_one_request(provider, backend):
    provider.script("It is\u2028four ×")
    seen = []
    assert backend.prepare(Listener()).name == "m"
    reply = backend.generate(ASK, Listener(on_text=seen.append))
    assert seen == ["It", "It is", "It is\u2028four", "It is\u2028four ×"]
    assert (reply.text, reply.cut_off, reply.prompt_tokens, reply.reply_tokens) == (seen[-1], False, 11, 7)
    assert provider.paths == ["/v1/chat/completions"]
    assert provider.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_listeners_run_in_the_callers_thread_outside_any_event_loop(provider, backend):
    provider.script("four")
    threads = []

    def on_text(text):
        threads.append(threading.current_thread())
        with pytest.raises(RuntimeError):
            asyncio.get_running_loop()

    backend.generate(ASK, Listener(on_text=on_text))
    assert threads == [threading.current_thread()]


def test_a_key_in_the_environment_never_goes_to_another_server(provider, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    provider.script("four")
    connect(key="").generate(ASK, Listener())
    assert KEY not in str(provider.headers[0])


@pytest.mark.parametrize(
    ("played", "text"),
    [
        (Whole("four"), "four"),
        (Stream("four", finish_reason=None), "four"),
        (Chunks([chunk(content=PROGRAM)]), PROGRAM),
        (Chunks([{"choices": []}, {"choices": None}, chunk(content="four"), chunk("stop")]), "four"),
        (Chunks([chunk(content=None, refusal="I cannot."), chunk("stop")]), "I cannot."),
        (Chunks([chunk(reasoning="hm"), chunk("stop", content="four")]), "four"),
        (Chunks([chunk(reasoning_content="hm", content=None), chunk("stop", content="four")]), "four"),
        (Chunks([chunk("stop", content=[{"type": "thinking"}, {"type": "text", "text": "four"}])]), "four"),
        (Whole(None), ""),
    ],
)
def test_odd_but_whole_replies_are_read(provider, backend, played, text):
    provider.script(played)
    assert backend.generate(ASK, Listener()).text == text
    assert len(provider.requests) == 1


def test_a_reply_that_hit_the_limit_is_cut_off(provider, backend):
    provider.script(Stream("```js\nconst", finish_reason="length"))
    assert backend.generate(Request(MESSAGES, max_tokens=5), Listener()).cut_off
    assert provider.requests[0]["max_tokens"] == 5


@pytest.mark.parametrize(
    "fault",
    [
        Refuse(500),
        Refuse(429),
        Page(502),
        Page(200),
        Cut("```js\nconst a"),
        Chunks([chunk(content="It is")]),
        Chunks([chunk(content="It is"), {"error": {"message": "overloaded"}}]),
        Chunks(["{not json"]),
        Chunks(["[DONE]"]),
        Stream("```js\nconst a = 12", finish_reason=None),
    ],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_reported(provider, backend, fault):
    provider.script(fault, PROGRAM, fault, fault, fault)
    progress = []
    assert backend.generate(ASK, Listener(on_progress=progress.append)).text == PROGRAM
    assert "Trying again" in progress[0].message
    with pytest.raises(ModelUnavailable, match=r"The model server at 127\.0\.0\.1"):
        backend.generate(ASK, Listener())
    assert len(provider.requests) == 5


def test_a_stalled_stream_is_given_up(provider, connect):
    provider.default = Stall("It is")
    with pytest.raises(ModelUnavailable, match="stopped answering"):
        connect(patience=Patience(retry_waits=(0, 0, 0), next_token=0.05)).generate(ASK, Listener())
    assert len(provider.requests) == 2


def test_a_server_that_is_down_is_reported(connect):
    with Provider() as gone:
        pass
    with pytest.raises(ModelUnavailable, match="could not be reached"):
        connect(url=gone.url).generate(ASK, Listener())


def test_retry_after_is_obeyed_unless_it_is_long(provider, backend):
    provider.script(Refuse(429, headers={"Retry-After": "0.3"}), "four")
    started = time.monotonic()
    backend.generate(ASK, Listener())
    assert time.monotonic() - started >= 0.3
    provider.script(Refuse(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    with pytest.raises(ModelUnavailable, match="limiting requests"):
        backend.generate(ASK, Listener())
    assert len(provider.requests) == 3


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (Refuse(401, f"Incorrect API key {KEY}"), "did not accept the API key"),
        (Refuse(403, f"{KEY} may not"), "refused access"),
        (Refuse(404, "The model `m` does not exist"), 'no model named "m"'),
        (Page(404), "ends in /v1"),
        (Refuse(429, "Quota", code="insufficient_quota"), "no credit"),
        (Refuse(400, "The maximum context length is 8"), "too long"),
        (Stream("", finish_reason="content_filter"), "content filter"),
    ],
)
def test_what_retrying_cannot_mend_fails_at_once_without_the_key(provider, backend, refusal, words):
    provider.script(refusal)
    with pytest.raises(ModelUnavailable, match=words) as caught:
        backend.generate(ASK, Listener())
    assert KEY not in str(caught.value)
    assert caught.value.__context__ is None
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    "url", ["localhost:11434", "ftp://127.0.0.1", "http://", "http://127.0.0.1:x", "http://["]
)
def test_a_malformed_address_is_explained(connect, url):
    with pytest.raises(ModelUnavailable, match="not a web address"):
        connect(url=url).prepare(Listener())


def test_a_mispasted_key_is_explained(connect):
    with pytest.raises(ModelUnavailable, match="Paste it again"):
        connect(key="abc…def").prepare(Listener())


def test_what_a_server_refuses_is_learnt_once(provider, backend):
    def strict(body):
        for name in ("max_tokens", "temperature", "stream_options", "stream"):
            if name in body:
                return Refuse(400, f"Unsupported parameter: '{name}' is not supported with this model.")
        if body["messages"][0]["role"] == "system":
            return Refuse(400, "System role not supported")
        return "four"

    provider.default = strict
    assert [reply.text for reply in backend.sample(ASK, 2, Listener())] == ["four", "four"]
    assert len(provider.requests) == 5 + 2
    assert set(provider.requests[-1]) == {"model", "messages", "max_completion_tokens"}
    assert provider.requests[-1]["messages"] == [{"role": "user", "content": "Be exact.\n\n2 + 2?"}]


def test_a_limit_too_large_for_the_model_is_dropped(provider, backend):
    provider.script(Refuse(400, "'max_tokens' or 'max_completion_tokens' is too large: 4096"), "four")
    backend.generate(ASK, Listener())
    assert not {"max_tokens", "max_completion_tokens"} & set(provider.requests[1])


@pytest.mark.parametrize("stall", [Stall(), Stall("It is")])
def test_cancelling_hangs_up_on_a_stalled_server(provider, backend, stall):
    listener = Listener()

    def stall_then_cancel(body):
        threading.Timer(0.1, listener.cancel.set).start()
        return stall

    provider.script(stall_then_cancel)
    with pytest.raises(Cancelled):
        backend.generate(ASK, listener)
    assert provider.hung_up.wait(10)


def test_closing_ends_a_call_in_flight(provider, backend):
    provider.script(Stall("It is"))
    started = threading.Event()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(backend.generate, ASK, Listener(on_text=lambda text: started.set()))
        assert started.wait(10)
        backend.close()
        with pytest.raises(ModelUnavailable):
            call.result(10)


def test_with_no_name_the_servers_first_chat_model_answers(provider, connect):
    provider.models = ["nomic-embed-text", "llama3", "qwen"]
    info = connect(name="").prepare(Listener())
    assert info.name == "llama3"
    assert "first" in info.notice
    provider.models = ["nomic-embed-text"]
    with pytest.raises(ModelUnavailable, match="lists no chat model"):
        connect(name="").prepare(Listener())


@pytest.mark.parametrize(
    ("server", "last_role", "flag"),
    [("nginx", "user", None), ("llama.cpp", "assistant", None), ("vllm", "assistant", True)],
)
def test_a_half_written_reply_is_continued_as_the_server_allows(provider, backend, server, last_role, flag):
    provider.server_name = server
    provider.script("hello", " + 2;\n```")
    backend.generate(ASK, Listener())
    assert backend.generate(Request(MESSAGES, prefix="```js\nconst answer = 2"), Listener()).text == PROGRAM
    assert provider.requests[1]["messages"][-1]["role"] == last_role
    assert provider.requests[1].get("continue_final_message") is flag


@pytest.mark.parametrize(
    "rest",
    [
        "\nconst b = a;\n```",
        "```js\nconst b = a;\n```",
        "Here is the rest:\n```javascript\n// Copy it\nconst b = a;\n```",
        "```js\nconst a = 1;\n// Copy it\nconst b = a;\n```",
        "<think>Go on.</think>```\nconst a = 1;\n// Copy it\nconst b = a;\n```",
    ],
)
def test_a_rest_that_repeats_or_reopens_is_joined_cleanly(rest):
    prefix = "```js\nconst a = 1;\n// Copy it"
    assert join(prefix, rest) == prefix + "\nconst b = a;\n```"


def test_joining_keeps_digits_and_brackets_that_only_look_repeated():
    assert join("const a = 100", "00;") == "const a = 10000;"
    assert join("x = 1;\n}\n", "}\n") == "x = 1;\n}\n}\n"
