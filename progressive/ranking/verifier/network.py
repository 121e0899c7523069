"""The classifier itself. Importing this loads torch."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from progressive.backends.local import machine

Texts = tuple[str, str]
_BATCH = 16


class Classifier:
    """Gives one logit for a pair of texts. `source` is a folder or a Hugging Face name."""

    def __init__(self, source: str | Path, max_tokens: int, most_layers: int | None = None) -> None:
        torch.set_num_threads(machine.threads())
        # An encoder has no classifying head yet, and transformers would warn of that.
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        gpu = machine.find_gpu(os.environ.get("PROGTUTOR_DEVICE", "").strip().lower())
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        config = AutoConfig.from_pretrained(source, num_labels=1, trust_remote_code=False)
        if most_layers:
            config.num_hidden_layers = min(most_layers, config.num_hidden_layers)
        model: Any = AutoModelForSequenceClassification.from_pretrained(
            source, config=config, dtype=torch.float32, trust_remote_code=False
        )
        self.model = model.to(gpu.device if gpu else "cpu").eval()
        self.max_tokens = min(max_tokens, self.tokenizer.model_max_length)

    def logits(self, pairs: Sequence[Texts]) -> torch.Tensor:
        first, second = (
            [text.encode(errors="replace").decode() for text in side] for side in zip(*pairs, strict=True)
        )
        tokens = self.tokenizer(
            first, second, padding=True, truncation=True, max_length=self.max_tokens, return_tensors="pt"
        )
        logits: torch.Tensor = self.model(**tokens.to(self.model.device)).logits
        return logits[:, 0]

    @torch.inference_mode()
    def log_probabilities(self, pairs: Sequence[Texts]) -> list[float]:
        batches = (pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH))
        return [
            log for batch in batches for log in torch.nn.functional.logsigmoid(self.logits(batch)).tolist()
        ]
