"""Trains a LoRA adapter in this process, going on from the folder's checkpoint if there is one."""

import hashlib
import math
import os
import pickle
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM

from progressive.backends.base import ModelUnavailable, Progress
from progressive.backends.local import adapters, machine
from progressive.backends.local.chat import ChatFormat
from progressive.backends.local.hub import ModelFiles, find_model
from progressive.training import attention
from progressive.training.batches import passes, schedule
from progressive.training.losses import padded_loss, tree_loss
from progressive.training.recipe import Recipe
from progressive.training.reports import CHECKPOINT, Course, Order, Trained
from progressive.training.rig import Rig, choose_rig, require_room
from progressive.training.tokenising import Tokenised, tokenise

_CHECKPOINT_VERSION = 1
_CHECKPOINT_SECONDS = 30
_LONGEST_EXAMPLE = 4096
_LARGEST_GRADIENT = 1.0

Tell = Callable[[Progress | Course], None]


@dataclass
class _Record:
    losses: list[float] = field(default_factory=list)
    seconds: float = 0.0
    tokens: int = 0
    example_tokens: int = 0
    peak_memory: int = 0


def train_here(order: Order, tell: Tell) -> Trained:
    """Raises `ModelUnavailable`."""
    torch.set_num_threads(machine.threads())
    gpu = machine.find_gpu(order.device)
    files = find_model(order.model, tell, lambda name, size: require_room(name, size, gpu))
    require_room(files.name, files.parameters, gpu)
    tell(Progress(f"Loading {files.name} for training."))
    config = AutoConfig.from_pretrained(files.folder, trust_remote_code=False).get_text_config()
    examples = _that_fit(order, ChatFormat(files.folder), config)
    recipe = order.recipe.suited_to(len(examples))
    rig = choose_rig(config, files.parameters, gpu, sparing=order.at_once is not None)
    at_once = min(order.at_once or recipe.batch, recipe.batch)
    steps = schedule(examples, recipe, by_length=not rig.trees)

    trainer = Trainer(with_new_adapter(files, recipe, rig), rig, repr((files.name, recipe, examples)))
    trainer.restore(order.folder / CHECKPOINT)
    record, saved = trainer.record, -math.inf
    while True:
        done = len(record.losses)
        left = record.seconds / done * (len(steps) - done) if done else None
        tell(Course(tuple(record.losses), len(steps), left))
        if done == len(steps):
            break
        trainer.step(steps[done], recipe.rate_at(done, len(steps)), at_once)
        if time.monotonic() - saved > _CHECKPOINT_SECONDS or done + 1 == len(steps):
            trainer.save(order.folder / CHECKPOINT)
            saved = time.monotonic()
    _save_adapter(trainer.model, order.folder)
    return Trained(
        model=files.name,
        device=str(rig),
        recipe=recipe,
        examples=len(examples),
        too_long=len(order.examples) - len(examples),
        at_once=at_once,
        losses=tuple(record.losses),
        seconds=record.seconds,
        tokens=record.tokens,
        example_tokens=record.example_tokens,
        peak_memory=record.peak_memory,
    )


def with_new_adapter(files: ModelFiles, recipe: Recipe, rig: Rig) -> Any:
    """The adapter's own weights are float32, whatever the model's are."""
    model: Any = AutoModelForCausalLM.from_pretrained(
        files.folder,
        dtype=rig.dtype,
        attn_implementation=attention.NAME if rig.trees else None,
        trust_remote_code=False,
    )
    model.name_or_path = files.name  # The adapter's files name it, and a cache's path would mean nothing.
    if rig.checkpointing and model.supports_gradient_checkpointing:
        model.activation_checkpointing_enable(activation_checkpointing_kwargs={"use_reentrant": False})
    torch.manual_seed(recipe.seed)
    config = LoraConfig(
        task_type="CAUSAL_LM", r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear"
    )
    return get_peft_model(model, config).to(rig.device).train()


class Trainer:
    """A checkpoint is taken up only by a trainer with the same `subject`."""

    def __init__(self, model: Any, rig: Rig, subject: str) -> None:
        self.model = model
        self.record = _Record()
        self._rig = rig
        self._weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self._optimiser = torch.optim.AdamW(list(self._weights.values()), weight_decay=0.0)
        self._identity = [_CHECKPOINT_VERSION, hashlib.sha256(subject.encode()).hexdigest()]

    def step(self, batch: Sequence[Tokenised], rate: float, at_once: int) -> None:
        started, learnt, loss = time.monotonic(), sum(one.learnt for one in batch), 0.0
        for part in passes(batch, at_once, as_trees=self._rig.trees):
            with self._rig.precision():
                summed, read = (tree_loss if self._rig.trees else padded_loss)(self.model, part)
            torch.autograd.backward(summed / learnt)
            loss += summed.item() / learnt
            self.record.tokens += read
        size = torch.nn.utils.clip_grad_norm_(self._weights.values(), _LARGEST_GRADIENT)
        if not math.isfinite(loss + size.item()):
            raise ModelUnavailable("The training became unstable. Train again with a lower learning rate.")
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
        self.record.losses.append(loss)
        self.record.seconds += time.monotonic() - started
        self.record.example_tokens += sum(len(one.tokens) - 1 for one in batch)
        self.record.peak_memory = max(self.record.peak_memory, self._rig.peak_memory())

    def save(self, path: Path) -> None:
        state = {
            "identity": self._identity,
            "weights": {name: weight.detach() for name, weight in self._weights.items()},
            "optimiser": self._optimiser.state_dict(),
            "record": asdict(self.record),
        }
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save(state, file)
        _put_in_place(partial, path)

    def restore(self, path: Path) -> None:
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, pickle.UnpicklingError):
            return
        if state["identity"] == self._identity:
            self.model.load_state_dict(state["weights"], strict=False)
            self._optimiser.load_state_dict(state["optimiser"])
            self.record = _Record(**state["record"])


def _that_fit(order: Order, chat: ChatFormat, config: Any) -> list[Tokenised]:
    room = min(getattr(config, "max_position_embeddings", None) or _LONGEST_EXAMPLE, _LONGEST_EXAMPLE)
    examples = (tokenise(example, chat) for example in order.examples)
    if fitting := [example for example in examples if len(example.tokens) <= room]:
        return fitting
    raise ModelUnavailable(
        f"Every example is longer than the {room:,} tokens that this model can learn from."
    )


def _save_adapter(model: Any, folder: Path) -> None:
    partial = folder / ".partial"
    # Left to decide about the embeddings, peft would ask the hub.
    model.save_pretrained(partial, save_embedding_layers=False)
    for name in adapters.FILES:
        _put_in_place(partial / name, folder / name)
    shutil.rmtree(partial)


def _put_in_place(partial: Path, path: Path) -> None:
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(path)
