"""The contestants of `local_speed.py`. All get the same prompt and stop by the same rule."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from progressive.backends.base import Listener, Message, Request
from progressive.backends.local import machine
from progressive.backends.local.backend import LocalBackend
from progressive.backends.local.chat import ChatFormat
from progressive.backends.local.hub import find_model
from progressive.backends.local.writing import Writing

OnToken = Callable[[], None]


class Contestant(Protocol):
    label: str
    pid: int

    def reply(self, messages: tuple[Message, ...], max_tokens: int, on_token: OnToken) -> tuple[str, int]:
        """The greedy reply and its length in tokens."""


class Ours:
    def __init__(self, model: str) -> None:
        self._backend = LocalBackend(model, device="cpu")
        self.label = f"ProgTutor ({self._backend.prepare(Listener()).engine})"
        self.pid = self._backend.pid or 0

    def reply(self, messages: tuple[Message, ...], max_tokens: int, on_token: OnToken) -> tuple[str, int]:
        request = Request(messages, max_tokens, wants_program=True)
        reply = self._backend.generate(request, Listener(on_text=lambda text: on_token()))
        return reply.text, reply.reply_tokens or 0


class LlamaCpp:
    """`Llama.generate` keeps the longest shared opening of the prompt in its cache.

    That is its quickest prompt cache here: `LlamaRAMCache` adds a copy of the whole state to each reply.
    """

    def __init__(self, model: str, gguf: Path) -> None:
        import llama_cpp

        threads = machine.threads()
        self._chat = ChatFormat(_folder(model))
        self._llama = llama_cpp.Llama(
            str(gguf), n_ctx=2048, n_threads=threads, n_threads_batch=threads, flash_attn=False, verbose=False
        )
        self.label = f"llama-cpp-python {llama_cpp.__version__} ({gguf.name})"
        self.pid = os.getpid()

    def reply(self, messages: tuple[Message, ...], max_tokens: int, on_token: OnToken) -> tuple[str, int]:
        writing = _writing(self._chat, messages, max_tokens)
        for token in self._llama.generate(writing.prompt, temp=0.0, repeat_penalty=1.0):
            on_token()
            writing.add(token)
            if writing.done:
                break
        return writing.text, len(writing.tokens)


class PlainTransformers:
    """`model.generate` on the full weights, in whichever dtype a short trial finds quicker."""

    def __init__(self, model: str, prompt_tokens: float, reply_tokens: float) -> None:
        import torch

        torch.set_num_threads(machine.threads())
        folder = _folder(model)
        self._chat = ChatFormat(folder)
        seconds = {}
        for dtype in ("bfloat16", "float32"):
            self._load(folder, dtype)
            self._time_pass(1)
            seconds[dtype] = self._time_pass(64) / 64 * prompt_tokens + self._time_pass(1) * reply_tokens
        if (best := min(seconds, key=seconds.__getitem__)) != dtype:
            self._load(folder, best)
        self.label = f"transformers ({best})"
        self.pid = os.getpid()

    def reply(self, messages: tuple[Message, ...], max_tokens: int, on_token: OnToken) -> tuple[str, int]:
        import torch

        writing = _writing(self._chat, messages, max_tokens)

        def stop(tokens: torch.Tensor, scores: object, **options: object) -> torch.Tensor:
            on_token()
            writing.add(int(tokens[0, -1]))
            return torch.tensor([writing.done])

        prompt = torch.tensor([writing.prompt])
        self._model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=max_tokens,
            do_sample=False,
            repetition_penalty=1.0,
            stopping_criteria=[stop],
        )
        return writing.text, len(writing.tokens)

    def _load(self, folder: Path, dtype: str) -> None:
        from transformers import AutoModelForCausalLM

        self._model: Any = None  # Free the last one first.
        self._model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)

    def _time_pass(self, tokens: int) -> float:
        import torch

        started = time.perf_counter()
        with torch.inference_mode():
            self._model(torch.arange(tokens)[None], logits_to_keep=1)
        return time.perf_counter() - started


def _folder(model: str) -> Path:
    return find_model(model, lambda progress: None, lambda name, parameters: None).folder


def _writing(chat: ChatFormat, messages: tuple[Message, ...], max_tokens: int) -> Writing:
    return Writing(
        chat, chat.encode(chat.render(messages)), Request(messages, wants_program=True), max_tokens
    )
