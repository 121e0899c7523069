"""An adapter on each local engine, against peft's own computation."""

import os
from dataclasses import replace

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import loading
from progressive.backends.local.fast import store
from progressive.backends.local.fast.manifest import VERSION
from progressive.backends.local.protocol import Load

pytestmark = pytest.mark.model
PROMPT, TEXTS = list(range(2, 40)), [[token] for token in range(2, 512)]


def quietly(progress):
    pass


@pytest.mark.parametrize("fast", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_engine_computes_what_peft_does(tiny, tmp_path, fast):
    torch.manual_seed(0)
    config = LoraConfig(target_modules="all-linear", init_lora_weights=False, lora_alpha=16)
    adapted = get_peft_model(AutoModelForCausalLM.from_pretrained(tiny), config)
    adapted.save_pretrained(tmp_path / "taught", save_embedding_layers=False)
    with torch.inference_mode():
        expected = adapted(torch.tensor([PROMPT])).logits[0, -1, 2:]
        with adapted.disable_adapter():
            plain = adapted(torch.tensor([PROMPT])).logits[0, -1, 2:]
    old_copies = []
    for age in range(3):
        name = f"{tiny.name}-{store._digest(str(tiny.resolve()))}-adapted-{age}-v{VERSION}"
        old_copies.append(tmp_path / name)
        old_copies[-1].mkdir()
        os.utime(old_copies[-1], (100 - age, 100 - age))

    order, said = Load(str(tiny), tmp_path, "cpu", fast, tmp_path / "taught"), []
    model = loading.load(order, said.append)
    assert (model.info.adapter, "4-bit" in model.info.engine, model.info.notice) == ("taught", fast, "")
    scores = model.engine.score(PROMPT, TEXTS, quietly)
    assert np.corrcoef(scores, expected)[0, 1] > 0.95 > 0.8 > np.corrcoef(scores, plain)[0, 1]
    if fast:
        assert [step.fraction for step in said if "Merging the adapter" in step.message][-1] == 1
        assert [copy.exists() for copy in old_copies] == [True, True, False]
        loading.load(order, (again := []).append)
        assert not any("Merging" in step.message for step in again)
    with pytest.raises(ModelUnavailable, match="roll the adapter back"):
        loading.load(replace(order, adapter=tmp_path / "gone"), quietly)
