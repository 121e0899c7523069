"""Full weights through transformers: for a GPU, and for models that the fast engine cannot convert."""

import copy
import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM
from transformers.cache_utils import DynamicLayer

from progressive.backends.local import adapters, machine
from progressive.backends.local.writing import Floats, Pulse, Writing, log_probability, shared_length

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
        self._chunk = 32 if device == "cpu" else 512  # A cancel waits for the chunk in hand.
        self._conversations: list[tuple[list[int], Any]] = []
        self.name = f"transformers on {device.upper()}"
        positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self.context: int = min(positions or _LONGEST_CONTEXT, _LONGEST_CONTEXT)

    @torch.inference_mode()
    def write(self, writings: Sequence[Writing], pulse: Pulse) -> None:
        prompt = writings[0].prompt
        first, cache = self._read(prompt, pulse)
        if len(writings) == 1:
            read = list(prompt)
            self._keep(read, cache)  # The reply joins it, ready for the next round.
            token = writings[0].advance(first)
            while not writings[0].done:
                pulse(None)
                logits, _ = self._forward([[token]], cache)
                read.append(token)
                token = writings[0].advance(logits[0, -1])
            return
        self._keep(prompt, cache)
        for start in range(0, len(writings), _BATCH):
            batch = list(writings[start : start + _BATCH])
            rows, shared = [first] * len(batch), copy.deepcopy(cache)
            sources = [0] * len(batch)
            while True:
                for writing, row in zip(batch, rows, strict=True):
                    writing.advance(row)
                going = [index for index, writing in enumerate(batch) if not writing.done]
                if not going:
                    break
                pulse(None)
                if len(going) < len(batch) or not any(sources):
                    shared.reorder_cache(torch.tensor([sources[index] for index in going]))
                batch, sources = [batch[index] for index in going], list(range(len(going)))
                rows = list(self._forward([writing.tokens[-1:] for writing in batch], shared)[0][:, -1])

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
            pulse((start - known) / (len(prompt) - known) if len(prompt) - known > 4 * self._chunk else None)
            logits, cache = self._forward([prompt[start : start + self._chunk]], cache)
        return logits[0, -1], cache

    def _keep(self, tokens: list[int], cache: Any) -> None:
        # Sliding windows and recurrent layers forget, so they cannot be wound back.
        if all(type(layer) is DynamicLayer for layer in getattr(cache, "layers", [None])):
            self._conversations = [*self._conversations, (tokens, cache)][-_CONVERSATIONS:]

    def _forward(self, rows: list[list[int]], cache: Any, keep: int = 1) -> tuple[Floats, Any]:
        tokens = torch.tensor(rows, device=self._model.device)
        options = {"logits_to_keep": keep} if self._trims_logits else {}
        try:
            output = self._model(input_ids=tokens, cache=cache, use_cache=True, **options)
        except BaseException:
            self._conversations.clear()  # Some layers may have grown and others not.
            raise
        return output.logits[:, -keep:].float().cpu().numpy(), output.cache
