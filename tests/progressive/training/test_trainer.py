"""The trainer in the test's own process, on tiny models. Each shortcut must give what the plain way gives."""

import json
from dataclasses import replace

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForCausalLM

from progressive.backends.base import Message, ModelUnavailable, Request
from progressive.backends.local import machine
from progressive.backends.local.chat import ChatFormat
from progressive.backends.local.hub import find_model
from progressive.backends.local.machine import GB, Gpu
from progressive.backends.local.writing import Writing
from progressive.training import batches, rig, trainer
from progressive.training.attention import takes_trees
from progressive.training.losses import padded_loss, tree_loss
from progressive.training.recipe import Recipe
from progressive.training.reports import CHECKPOINT, Course, Order
from progressive.training.rig import Rig, bfloat16_is_faster, choose_rig
from progressive.training.tokenising import tokenise
from progressive.training.trainer import train_here, with_new_adapter
from tests.trainings import OPENING, sums

pytestmark = pytest.mark.model
RECIPE = Recipe(rank=4, rate=0.01, epochs=3, batch=4)


class Stopped(Exception):
    pass


@pytest.fixture(autouse=True)
def plain_cpu(monkeypatch):
    monkeypatch.setattr(machine, "threads", lambda: 1)
    monkeypatch.setattr(rig, "bfloat16_is_faster", lambda: False)


@pytest.fixture
def order(tiny, tmp_path):
    return Order(str(tiny), tuple(sums(7)), RECIPE, tmp_path, "cpu")


def quietly(update):
    pass


def stop_after(steps):
    def tell(update):
        if isinstance(update, Course) and len(update.losses) == steps:
            raise Stopped

    return tell


def loss_and_gradients(model, loss):
    model.zero_grad()
    loss.backward()
    return [loss.detach(), *(weight.grad.clone() for weight in model.parameters() if weight.requires_grad)]


def plain_loss(model, example):
    tokens = torch.tensor([example.tokens])
    labels = tokens.masked_fill(torch.arange(tokens.shape[1]) < example.start, -100)
    return model(input_ids=tokens, labels=labels).loss * example.learnt


def adapted(folder, how):
    """The same weights each time."""
    model = with_new_adapter(find_model(str(folder), quietly, None), RECIPE, how)
    for name, weight in model.named_parameters():
        if "lora_B" in name:  # They start as zeros, which would leave half the gradients zero.
            weight.data.normal_(0, 0.05)
    return model


@pytest.fixture
def mixed(chat):
    """With a repeat, one that goes on from another, and one that shares next to nothing."""
    first, *others = sums(3)
    answered = (*first.prompt, Message("assistant", first.reply), Message("user", "Wrong."))
    odd = [first, replace(first, prompt=answered), replace(first, prompt=OPENING[1:2], opening="const ans")]
    return [tokenise(example, chat) for example in (first, *others, *odd)]


@pytest.mark.parametrize("checkpointing", [False, True])
@pytest.mark.parametrize("kind", ["llama", "qwen2", "qwen3"])
def test_shared_and_padded_passes_give_the_plain_loss_and_gradients(make_model, mixed, kind, checkpointing):
    folder = make_model(kind)
    rows, trees = (adapted(folder, Rig("cpu", torch.float32, checkpointing, each)) for each in (False, True))
    assert takes_trees(trees.config)
    assert trees.is_activation_checkpointing == checkpointing
    expected = loss_and_gradients(rows, sum(plain_loss(rows, example) for example in mixed))
    for shortcut, model in [(tree_loss, trees), (padded_loss, rows)]:
        for examples in (mixed, mixed[::-1]):
            found = loss_and_gradients(model, shortcut(model, examples)[0])
            torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)
    assert tree_loss(trees, mixed)[1] < 0.5 * sum(len(example.tokens) for example in mixed)


@pytest.mark.parametrize("checkpointing", [False, True])
def test_bfloat16_gives_nearly_the_same_gradients(tiny, mixed, checkpointing):
    found = []
    for dtype in (torch.float32, torch.bfloat16):
        how = Rig("cpu", dtype, checkpointing, trees=True, autocast=dtype is torch.bfloat16)
        model = adapted(tiny, how)
        with how.precision():
            loss = tree_loss(model, mixed)[0]
        found.append(torch.cat([each.flatten() for each in loss_and_gradients(model, loss)[1:]]))
    assert torch.cosine_similarity(*found, dim=0) > 0.99
    assert not torch.equal(*found)


@pytest.mark.parametrize(
    ("native", "seconds", "chosen"), [(True, 0.4, True), (True, 0.9, False), (False, 0.4, False)]
)
def test_a_cpu_takes_bfloat16_only_if_it_is_native_and_faster(monkeypatch, native, seconds, chosen):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": native})
    monkeypatch.setattr(rig, "_multiplying_time", {torch.bfloat16: seconds, torch.float32: 1.0}.get)
    monkeypatch.setattr(rig, "bfloat16_is_faster", bfloat16_is_faster)
    monkeypatch.setattr(machine, "free_memory", lambda: 32 * GB)
    how = choose_rig(AutoConfig.for_model("llama", num_hidden_layers=2), 1e9, None, sparing=False)
    assert (how.dtype is torch.bfloat16, how.autocast) == (chosen, chosen)


@pytest.mark.parametrize("opening", ["", "const", "const answer = ", "const answer = 1 + 1 + 1;\n"])
def test_the_model_is_given_exactly_the_tokens_that_it_gets_in_use(chat, opening):
    example = replace(sums(2)[1], reply="const answer = 1 + 1 + 1;\n  // Done", opening=opening)
    request = Request(example.prompt, prefix=opening)
    writing = Writing(chat, chat.prompt(request.messages, opening, 1000), request, 1000)
    tokenised = tokenise(example, chat)
    assert list(tokenised.tokens[: tokenised.start]) == writing.prompt
    for token in tokenised.tokens[tokenised.start :]:
        assert not writing.done
        writing.add(token)
    assert (writing.text, writing.done, writing.cut_off) == (example.reply, True, False)


def test_a_model_with_no_chat_template_learns_where_its_turn_ends(make_model):
    chat = ChatFormat(make_model("llama", template=None))
    tokenised = tokenise(example := sums(1)[0], chat)
    assert chat.decode(tokenised.tokens[tokenised.start :]) == example.reply + chat.end_text


def test_the_loss_falls_and_peft_loads_the_adapter(order, tiny):
    courses = []
    trained = train_here(order, courses.append)
    assert trained.epoch_losses[-1] < 0.9 * trained.epoch_losses[0]
    assert (courses[-1].losses, courses[-1].steps, courses[-1].seconds_left) == (trained.losses, 6, 0)
    assert 0 < trained.tokens < 0.7 * trained.example_tokens
    assert trained.peak_memory > 0.1 * GB
    config = json.loads((order.folder / "adapter_config.json").read_text())
    assert (config["r"], config["base_model_name_or_path"]) == (4, str(tiny))
    model, example = AutoModelForCausalLM.from_pretrained(tiny), tokenise(sums(1)[0], ChatFormat(tiny))
    before = plain_loss(model, example)
    assert plain_loss(PeftModel.from_pretrained(model, order.folder), example) < 0.9 * before


def test_going_on_from_a_checkpoint_gives_the_same_adapter(order, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    whole = replace(order, folder=tmp_path_factory.mktemp("whole"))
    expected = train_here(whole, quietly)
    with pytest.raises(Stopped):
        train_here(order, stop_after(3))
    updates = []
    assert train_here(order, updates.append).losses == pytest.approx(expected.losses)
    assert [len(update.losses) for update in updates if isinstance(update, Course)] == [3, 4, 5, 6]
    torch.testing.assert_close(
        *(load_file(one.folder / "adapter_model.safetensors") for one in (order, whole))
    )


@pytest.mark.parametrize("fault", ["withdrawn example", "cut short", "garbage"])
def test_a_checkpoint_that_does_not_fit_is_passed_over(order, fault):
    with pytest.raises(Stopped):
        train_here(order, stop_after(1))
    path = order.folder / CHECKPOINT
    if fault == "withdrawn example":
        order = replace(order, examples=order.examples[1:])
    else:
        path.write_bytes(path.read_bytes()[:5000] if fault == "cut short" else b"garbage")
    with pytest.raises(Stopped):
        train_here(order, stop_after(0))


def test_smaller_passes_learn_the_same(order, tmp_path_factory, monkeypatch):
    expected = train_here(order, quietly)
    spared = train_here(replace(order, folder=tmp_path_factory.mktemp("spared"), at_once=1), quietly)
    assert spared.losses == pytest.approx(expected.losses, rel=1e-3)
    assert spared.tokens == spared.example_tokens
    monkeypatch.setattr(batches, "LARGEST_TREE", 90)
    split = train_here(replace(order, folder=tmp_path_factory.mktemp("split")), quietly)
    assert split.losses == pytest.approx(expected.losses, rel=1e-3)
    assert split.tokens > expected.tokens


def test_the_way_of_a_gpu_learns_too(order, tiny, monkeypatch):
    how = choose_rig(AutoConfig.from_pretrained(tiny), 1e6, Gpu("mps", 8 * GB), sparing=False)
    assert how == Rig("mps", torch.bfloat16, checkpointing=True, trees=False)
    monkeypatch.setattr(trainer, "choose_rig", lambda *_, **__: replace(how, device="cpu", autocast=True))
    trained = train_here(order, quietly)
    assert trained.device == "CPU, bfloat16"
    assert trained.epoch_losses[-1] < 0.9 * trained.epoch_losses[0]


@pytest.mark.parametrize(
    ("free", "dtype", "checkpointing"),
    [(32, torch.float32, False), (12, torch.float32, True), (6, torch.bfloat16, True)],
)
def test_a_cpu_gives_up_speed_only_for_lack_of_memory(monkeypatch, free, dtype, checkpointing):
    monkeypatch.setattr(machine, "free_memory", lambda: free * GB)
    config = AutoConfig.for_model("llama", hidden_size=2048, intermediate_size=8192, num_hidden_layers=24)
    too_small = Gpu("cuda", 2 * GB)
    assert choose_rig(config, 1.7e9, too_small, sparing=False) == Rig("cpu", dtype, checkpointing, trees=True)


def test_a_sliding_window_is_trained_in_rows(order, make_model):
    trained = train_here(replace(order, model=str(make_model("mistral", sliding_window=16))), quietly)
    assert trained.tokens >= trained.example_tokens


def test_examples_that_are_too_long_are_left_out_and_counted(order):
    long = replace(order.examples[0], reply="word " * 2000)
    trained = train_here(replace(order, examples=(long, *order.examples[:2])), quietly)
    assert (trained.examples, trained.too_long, trained.recipe.batch) == (2, 1, 2)
    with pytest.raises(ModelUnavailable, match="longer than the 1,024 tokens"):
        train_here(replace(order, examples=(long,)), quietly)


def test_too_little_memory_is_explained_before_loading(order, monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: GB // 2)
    with pytest.raises(ModelUnavailable, match=r"needs about 1\.0 GB of memory, and 0\.5 GB is free"):
        train_here(order, quietly)


def test_torchs_own_refusal_of_memory_is_known_for_one():
    with pytest.raises(RuntimeError) as refusal:
        torch.empty(2**58)
    assert machine.is_out_of_memory(refusal.value)
    assert not machine.is_out_of_memory(RuntimeError("size mismatch"))
