"""Each shortcut must give what the plain way gives. The engines run here in the test's own process."""

import itertools
import random
from contextlib import suppress

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from progressive.backends.base import Cancelled, Request
from progressive.backends.local import machine
from progressive.backends.local.fast import converter, narrowing, prefixes
from progressive.backends.local.fast.engine import FastEngine
from progressive.backends.local.fast.network import Network
from progressive.backends.local.fast.rounding import round_matrix
from progressive.backends.local.fast.store import converted
from progressive.backends.local.hub import find_model
from progressive.backends.local.torch_engine import TorchEngine
from progressive.backends.local.writing import Writing


def some_tokens(count, seed):
    return random.Random(seed).choices(range(2, 512), k=count)


PROMPT = some_tokens(70, 0)
ARCHITECTURES = {
    "qwen2": {},
    "qwen3": {},
    "granite": {"attention_multiplier": 0.25},
    "smollm3": {"no_rope_layers": [1, 0], "pad_token_id": None},
    "gemma3_text": {
        "layer_types": ["sliding_attention", "full_attention"],
        "sliding_window": 16,
        "query_pre_attn_scalar": 16,
        "rope_parameters": {
            "sliding_attention": {"rope_type": "default", "rope_theta": 100.0},
            "full_attention": {"rope_type": "linear", "rope_theta": 10_000.0, "factor": 8.0},
        },
    },
}


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """A tiny model only waits for more, and on a busy computer it waits long."""
    monkeypatch.setattr(machine, "threads", lambda: 1)


def idle(share):
    pass


class Recorded(Writing):
    """Writes the tokens it is told to, if any, and keeps the logits it was shown."""

    def __init__(self, chat, prompt, script=(), limit=30):
        super().__init__(chat, prompt, Request(()), len(script) or limit)
        self.script, self.rows = script, []

    def advance(self, logits):
        self.rows.append(logits.copy())
        if not self.script:
            return super().advance(logits)
        self.add(self.script[len(self.tokens)])
        return self.tokens[-1]


def convert(folder, cache):
    return converted(find_model(str(folder), idle, None), cache, idle)


def full_logits(folder, tokens):
    with torch.inference_mode():
        return AutoModelForCausalLM.from_pretrained(folder)(torch.tensor([tokens])).logits[0].numpy()


@pytest.fixture(scope="module")
def fast_copy(tiny, converted_models):
    return convert(tiny, converted_models)


@pytest.fixture
def network(fast_copy):
    return Network(fast_copy)


@pytest.fixture(params=["fast", "torch"])
def pair(request, tiny, fast_copy):
    """An engine, and the logits of one plain pass through the same weights."""
    if request.param == "torch":
        return TorchEngine(tiny, "cpu"), lambda tokens: full_logits(tiny, tokens)
    plain = Network(fast_copy)
    return FastEngine(Network(fast_copy)), lambda tokens: plain.forward(tokens, 0, logits=len(tokens))


def assert_saw_true_logits(writing, plain):
    expected = plain(writing.prompt + writing.tokens)[len(writing.prompt) - 1 :]
    # The fast engine rounds activations to 8 bits, so a last-place difference can grow. A wrong slot gives 1.
    np.testing.assert_allclose(writing.rows, expected[: len(writing.rows)], atol=0.1)


def test_the_cache_never_changes_the_logits(pair, chat):
    engine, plain = pair
    other = some_tokens(60, 1)
    for prompt in (PROMPT, other, PROMPT[:40] + other, PROMPT, PROMPT[:30], other + PROMPT, PROMPT[:1]):
        engine.write([writing := Recorded(chat, prompt)], idle)
        assert_saw_true_logits(writing, plain)
        engine.write([follow_up := Recorded(chat, [*prompt, *writing.tokens, 5, 6])], idle)
        assert_saw_true_logits(follow_up, plain)


def test_replies_written_together_do_not_see_each_other(pair, chat):
    engine, plain = pair
    scripts = [some_tokens(4, n % 2) + some_tokens(3 * n + 1, n + 9) for n in range(10)]
    writings = [Recorded(chat, PROMPT, script) for script in scripts]
    engine.write(writings, idle)
    for writing, script in zip(writings, scripts, strict=True):
        assert writing.tokens == script
        assert_saw_true_logits(writing, plain)


def several_questions(chat):
    """With one opening, some with a further part in common, and one with another opening."""
    further = some_tokens(40, 1)
    prompts = [PROMPT + further * (n % 2) + some_tokens(5 + 9 * n, n + 20) for n in range(5)] + [further]
    return [Recorded(chat, prompt, some_tokens(12 + 5 * n, n + 30)) for n, prompt in enumerate(prompts)]


@pytest.mark.parametrize("seed", range(3))
def test_replies_to_several_questions_can_be_interrupted_and_regrouped(pair, chat, seed):
    engine, plain = pair
    writings, chance = several_questions(chat), random.Random(seed)

    def interrupt(share):
        if chance.random() < 0.15:
            raise Cancelled

    while not all(writing.done for writing in writings):
        with suppress(Cancelled):
            engine.write(chance.sample(writings, chance.randint(1, 6)), interrupt)
    for writing in writings:
        assert writing.tokens == writing.script
        assert_saw_true_logits(writing, plain)


def test_several_questions_share_their_passes_and_nothing_is_read_again_after_a_pause(network, chat):
    engine, writings = FastEngine(network), several_questions(chat)[:5]
    pulses = itertools.count()

    def interrupt(share):
        if next(pulses) % 4 == 3:
            raise Cancelled

    while not all(writing.done for writing in writings):
        with suppress(Cancelled):
            engine.write(writings, interrupt)
    reading, longest = 13, max(len(writing.script) for writing in writings)
    assert network.passes <= 1 + reading + longest


def test_replies_that_outgrow_the_cache_together_are_still_finished(pair, chat):
    engine, plain = pair
    writings = [Recorded(chat, some_tokens(950, 1), some_tokens(74, n)) for n in range(3)]
    engine.write(writings, idle)
    for writing in writings:
        assert writing.tokens == writing.script
        assert_saw_true_logits(writing, plain)


def test_scores_are_the_models_log_probabilities(pair):
    engine, plain = pair
    texts = [some_tokens(length, length) for length in (0, 1, 2, 33, 70, 5, 6, 7, 8, 9)]
    for text, score in zip(texts, engine.score(PROMPT, texts, idle), strict=True):
        rows = torch.tensor(plain(PROMPT + text)[len(PROMPT) - 1 : -1]).log_softmax(dim=1)
        assert score == pytest.approx(sum(float(rows[n, token]) for n, token in enumerate(text)), abs=0.3)


@pytest.mark.parametrize("passes", [1, 2, 6])
def test_a_cancelled_reply_leaves_the_cache_sound(pair, chat, passes):
    engine, plain = pair
    left = iter(range(passes))

    def cancel(share):
        if next(left, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        engine.write([Recorded(chat, PROMPT)], cancel)
    engine.write([writing := Recorded(chat, PROMPT)], idle)
    assert_saw_true_logits(writing, plain)


def test_alternating_openings_are_each_read_once(pair, chat):
    engine, _ = pair
    passes = []
    for question in range(6):
        prompt = some_tokens(300, question % 2) + some_tokens(30, question + 5)
        pulses = []
        engine.write([Recorded(chat, prompt, limit=1)], pulses.append)
        passes.append(len(pulses))
    assert passes == [11, 11, 1, 1, 1, 1]


def test_old_questions_make_way_before_an_opening_does(network, chat, monkeypatch):
    monkeypatch.setattr(prefixes, "_MOST_BYTES", 420 * network.slot_bytes)
    engine = FastEngine(network)

    def passes(opening, question):
        before = network.passes
        engine.write([Recorded(chat, some_tokens(300, opening) + some_tokens(60, question), limit=1)], idle)
        return network.passes - before

    for opening, question in [(0, 10), *((1, n) for n in range(11, 20))]:
        passes(opening, question)
    assert passes(1, 11) == 2
    assert passes(0, 30) == 2


def test_copying_from_the_question_takes_fewer_passes_and_wrong_guesses_do_no_harm(network, fast_copy, chat):
    script = PROMPT[10:40] + some_tokens(3, 7) + PROMPT[45:65]
    engine = FastEngine(network)
    engine.write([Recorded(chat, PROMPT, limit=1)], idle)
    before = network.passes
    engine.write([writing := Recorded(chat, PROMPT, script)], idle)
    assert network.passes - before < len(script) / 2
    assert_saw_true_logits(writing, lambda tokens: Network(fast_copy).forward(tokens, 0, logits=len(tokens)))


def likeness(network, folder):
    rounded = network.forward(PROMPT, 0, logits=len(PROMPT))
    return np.corrcoef(rounded.ravel(), full_logits(folder, PROMPT).ravel())[0, 1]


def test_the_fast_copy_is_close_to_the_full_weights(network, tiny):
    assert likeness(network, tiny) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_other_architectures_convert(make_model, tmp_path, chat, kind):
    folder = make_model(kind, tie_word_embeddings=True, **ARCHITECTURES[kind])
    copy = convert(folder, tmp_path)
    assert likeness(Network(copy), folder) > 0.95
    writings = [Recorded(chat, PROMPT, some_tokens(9, n)) for n in range(3)]
    FastEngine(Network(copy)).write(writings, idle)
    assert_saw_true_logits(writings[2], lambda tokens: Network(copy).forward(tokens, 0, logits=len(tokens)))


@pytest.mark.slow
def test_a_large_cache_is_kept_in_8_bits(tiny, tmp_path, chat, monkeypatch):
    monkeypatch.setattr(narrowing, "_LARGE", 0)
    converter.convert(tiny, copy := tmp_path / "copy", "", idle)
    assert Network(copy).cache.dtype == np.int8
    assert likeness(Network(copy), tiny) > 0.95
    writings = [Recorded(chat, PROMPT, some_tokens(9, n)) for n in range(3)]
    FastEngine(Network(copy)).write(writings, idle)
    assert_saw_true_logits(writings[2], lambda tokens: Network(copy).forward(tokens, 0, logits=len(tokens)))


def test_a_sliding_window_is_read_afresh_by_transformers(make_model, chat):
    folder = make_model("mistral", sliding_window=16)
    engine = TorchEngine(folder, "cpu")
    for count in (1, 1, 2):
        engine.write(writings := [Recorded(chat, PROMPT) for _ in range(count)], idle)
        assert_saw_true_logits(writings[-1], lambda tokens: full_logits(folder, tokens))


@pytest.mark.parametrize(("inputs", "block"), [(96, 32), (2304, 128)])
def test_rounding_with_a_sample_loses_less_than_rounding_without(inputs, block):
    torch.manual_seed(0)
    weight, mixing = torch.randn(inputs, 40), torch.randn(12, inputs)
    weight[:, 0] = 0
    sample, unseen = torch.randn(2, 300, 12) @ mixing + 0.5 * torch.randn(2, 300, inputs)

    def loss(activations):
        return float((unseen @ (round_matrix(weight, activations, block).weight() - weight)).square().mean())

    assert loss(sample) < 0.5 * loss(torch.zeros_like(sample))
