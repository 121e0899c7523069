import re
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from openai.types.shared import chat_model

from progressive.backends.base import Listener, Message, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.backends.defaults import OPENAI_MODEL
from tests.provider import Refuse

ASK = Request((Message("user", "2 + 2?"),), temperature=0.7)
MODELS = [
    {"id": "old", "created": 1, "shutdown_date": "2020-01-14"},
    {"id": "ending", "created": 4, "shutdown_date": "2999-04-01"},
    {"id": "current", "created": 2, "shutdown_date": None},
    {"id": "newest", "created": 3},
    {"id": "text-embedding-3"},
]


def ask(provider, name):
    with closing(open_backend(ModelConfig(name, provider.url))) as backend:
        return backend.generate(ASK, Listener()).text


def test_the_sdk_knows_the_default_and_gives_it_no_shutdown_date():
    deprecated = Path(chat_model.__file__).read_text(encoding="utf-8").partition("Deprecated values")[2]
    assert OPENAI_MODEL in get_args(chat_model.ChatModel)
    assert deprecated
    assert f'"{OPENAI_MODEL}"' not in deprecated


def test_the_default_takes_the_first_request_with_its_temperature(provider):
    def luna(body):
        if "max_tokens" in body:
            return Refuse(400, "Unsupported parameter: 'max_tokens'.")
        if "temperature" in body and body.get("reasoning_effort") != "none":
            return Refuse(400, "Unsupported value: 'temperature' does not support 0.7 with this model.")
        return "four"

    provider.default = luna
    assert ask(provider, OPENAI_MODEL) == "four"
    assert [request["temperature"] for request in provider.requests] == [0.7]


def test_a_server_that_refuses_to_stop_reasoning_is_asked_without_that(provider):
    provider.script(Refuse(400, "Unsupported value: 'reasoning_effort' does not support 'none'."), "four")
    assert ask(provider, OPENAI_MODEL) == "four"
    assert "reasoning_effort" not in provider.requests[1]


@pytest.mark.parametrize(
    ("name", "refusal", "happened"),
    [
        (
            "gone",
            Refuse(404, "The model `gone` has been deprecated, learn more"),
            'has retired the model "gone"',
        ),
        ("gone", Refuse(400, "The model `gone` has been decommissioned"), 'has retired the model "gone"'),
        ("old", Refuse(404, "The model `old` does not exist"), 'retired the model "old" on 2020-01-14'),
        ("typo", Refuse(404, "The model `typo` does not exist"), "mistyped, or was retired"),
    ],
)
def test_a_model_that_is_gone_is_explained_with_the_servers_own_list(provider, name, refusal, happened):
    provider.models = MODELS
    provider.script(refusal)
    with pytest.raises(ModelUnavailable, match=re.escape(happened)) as caught:
        ask(provider, name)
    assert str(caught.value).endswith("The server offers newest, current, ending.")
    assert len(provider.requests) == 1


def test_with_no_name_a_retired_model_is_passed_over(provider):
    provider.models = MODELS
    provider.script("four")
    ask(provider, "")
    assert provider.requests[0]["model"] == "ending"
