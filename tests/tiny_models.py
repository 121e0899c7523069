"""Tiny models with random weights, so that the real engines run without a download."""

from importlib.resources import files

import pytest

TEMPLATE = (
    "{% for message in messages %}<|start|>{{ message.role }}\n{{ message.content }}<|end|>\n{% endfor %}"
    "<|start|>assistant\n"
)
SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": 1024,
    "initializer_range": 0.1,
}


@pytest.fixture(scope="session")
def make_model(tmp_path_factory):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

    trained = ByteLevelBPETokenizer()
    text = files("progressive.backends.local.fast").joinpath("calibration.txt").read_text(encoding="utf-8")
    trained.train_from_iterator([text], 512, show_progress=False, special_tokens=["<|start|>", "<|end|>"])

    def make(kind, template=TEMPLATE, **shape):
        folder = tmp_path_factory.mktemp(kind)
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_object=trained, eos_token="<|end|>", chat_template=template
        )
        tokenizer.save_pretrained(folder)
        torch.manual_seed(0)
        config = AutoConfig.for_model(kind, vocab_size=512, bos_token_id=0, eos_token_id=1, **SHAPE | shape)
        model = AutoModelForCausalLM.from_config(config)
        model.get_output_embeddings().weight.data[:2] = 0  # So that a likely reply does not end early.
        for name, parameter in model.named_parameters():
            if name.endswith(".bias"):  # They start as zeros, which would hide a converter that drops them.
                parameter.data.normal_(0, 0.5)
        model.save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def tiny(make_model):
    return make_model("llama")


@pytest.fixture(scope="session")
def chat(tiny):
    from progressive.backends.local.chat import ChatFormat

    return ChatFormat(tiny)


@pytest.fixture(scope="session")
def converted_models(tmp_path_factory):
    return tmp_path_factory.mktemp("converted")
