"""Full weights through transformers: for a GPU, and for models that the fast engine cannot convert."""

import copy
import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import pad
from transformers import AutoModelForCausalLM
from transformers.cache_utils import DynamicCache, DynamicLayer

from progressive.backends.local import adapters, machine
from progressive.backends.local.writing import (
    SIDE_BY_SIDE,
    Floats,
    Pulse,
    Writing,
    company,
    log_probability,
    shared_length,
)

_BATCH = 8
_LONGEST_CONTEXT = 8192
_CONVERSATIONS = 2  # Solving and explaining each open in their own way.
_WORTH_KEEPING = 32


class TorchEngine:
    """`roomy` lets a CPU use float32, which doubles the memory and reads a prompt several times faster."""

    def __init__(self, folder: Path, device: str, *, roomy: bool = True, adapter: Path | None = None) -> None:
        torch.set_num_threads(machine.threads())
        dtype = torch.float32 if device == "cpu" and roomy else torch.bfloat16
        if device == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False):
            dtype = torch.float16
        model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
        if adapter:
            model = adapters.merged(model, adapter)
        self._model = model.to(device).eval()
        self._trims_logits = "logits_to_keep" in inspect.signature(model.forward).parameters
        # Sliding windows and recurrent layers forget, so they cannot be wound back.
        self._is_windowed = any(
            type(each) is not DynamicLayer for each in DynamicCache(config=model.config).layers
        )
        self._chunk = 32 if device == "cpu" else 512  # A cancel waits for the chunk in hand.
        self._conversations: list[tuple[list[int], Any]] = []
        self.name = f"transformers on {device.upper()}"
        positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self.context: int = min(positions or _LONGEST_CONTEXT, _LONGEST_CONTEXT)

    @torch.inference_mode()
    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        while waiting := [writing for writing in writings if not writing.done]:
            together = company(waiting, SIDE_BY_SIDE * self.context)
            if self._is_windowed:
                # A window counts padding too, so only texts of one length can share a batch.
                together = [each for each in together if len(each.so_far) == len(together[0].so_far)]
            if together[1:]:
                self._write_together(together, pulse)
            else:
                self._write_alone(together[0], pulse)

    def _write_alone(self, writing: Writing, pulse: Pulse) -> None:
        read = writing.so_far
        first, cache = self._read(read, pulse)
        self._keep(read, cache)  # The reply joins it, ready for the next round.
        token = writing.advance(first)
        while not writing.done:
            pulse(None)
            logits, _ = self._forward([[token]], cache)
            read.append(token)
            token = writing.advance(logits[0, -1])

    def _write_together(self, batch: list[Writing], pulse: Pulse) -> None:
        """Each row is the opening that they share, then padding, then the rest of its own text."""
        texts = [writing.so_far for writing in batch]
        shared = min(shared_length(texts[0][:-1], text[:-1]) for text in texts)
        _, cache = self._read(texts[0][:shared], pulse)
        self._keep(texts[0][:shared], cache)
        cache = copy.deepcopy(cache)
        cache.reorder_cache(torch.zeros(len(batch), dtype=torch.long))
        width = max(map(len, texts))
        rows = [[0] * (width - len(text)) + text[shared:] for text in texts]
        mask = torch.tensor([[1] * shared + [0] * (width - len(t)) + [1] * (len(t) - shared) for t in texts])
        while True:
            logits, _ = self._forward(rows, cache, mask=mask)
            for writing, row in zip(batch, logits, strict=True):
                writing.advance(row[-1])
            going = [index for index, writing in enumerate(batch) if not writing.done]
            if not going:
                return
            pulse(None)
            if len(going) < len(batch):
                cache.reorder_cache(torch.tensor(going))
            batch, mask = [batch[index] for index in going], pad(mask[going], (0, 1), value=1)
            rows = [writing.tokens[-1:] for writing in batch]

    @torch.inference_mode()
    def score(self, prompt: list[int], texts: Sequence[list[int]], pulse: Pulse) -> list[float]:
        first, cache = self._read(prompt, pulse)
        self._keep(prompt, cache)
        scores = [log_probability(first[None], text[:1]) if text else 0.0 for text in texts]
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            shared = copy.deepcopy(cache)
            shared.reorder_cache(torch.zeros(len(batch), dtype=torch.long))
            width = max(map(len, batch)) - 1
            # Padding on the right needs no mask: no token looks ahead.
            padded = [text + [0] * (width - len(text)) for text in batch]
            step = max(8, self._chunk // len(batch))
            for begin in range(0, width, step):
                pulse(None)
                end = min(begin + step, width)
                logits, _ = self._forward([text[begin:end] for text in padded], shared, keep=end - begin)
                for index, text in enumerate(batch):
                    if targets := text[begin + 1 : end + 1]:
                        scores[start + index] += log_probability(logits[index, : len(targets)], targets)
        return scores

    def _read(self, prompt: list[int], pulse: Pulse) -> tuple[Floats, Any]:
        """The logits after the prompt, and a cache that holds it."""
        known, cache = 0, None
        if self._conversations:
            lengths = [shared_length(tokens, prompt[:-1]) for tokens, _ in self._conversations]
            if max(lengths) >= _WORTH_KEEPING:
                known = max(lengths)
                cache = self._conversations.pop(lengths.index(known))[1]
                if extra := cache.get_seq_length() - known:
                    cache.crop(-extra)
        for start in range(known, len(prompt), self._chunk):
            try:
                pulse(
                    (start - known) / (len(prompt) - known) if len(prompt) - known > 4 * self._chunk else None
                )
            except Exception:
                self._keep(prompt[:start], cache)
                raise
            logits, cache = self._forward([prompt[start : start + self._chunk]], cache)
        return logits[0, -1], cache

    def _keep(self, tokens: list[int], cache: Any) -> None:
        if isinstance(cache, DynamicCache) and not self._is_windowed:
            self._conversations = [*self._conversations, (tokens, cache)][-_CONVERSATIONS:]

    def _forward(
        self, rows: list[list[int]], cache: Any, keep: int = 1, mask: torch.Tensor | None = None
    ) -> tuple[Floats, Any]:
        tokens = torch.tensor(rows, device=self._model.device)
        options: dict[str, Any] = {"logits_to_keep": keep} if self._trims_logits else {}
        if mask is not None:
            mask = mask.to(tokens.device)
            options |= {"attention_mask": mask, "position_ids": (mask.cumsum(1) - 1)[:, -tokens.shape[1] :]}
        try:
            output = self._model(input_ids=tokens, cache=cache, use_cache=True, **options)
        except BaseException:
            self._conversations.clear()  # Some layers may have grown and others not.
            raise
        return output.logits[:, -keep:].float().cpu().numpy(), output.cache
