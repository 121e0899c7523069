"""A conversation as one model's tokens."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerFast

from progressive.backends.base import Message, ModelUnavailable

_PLAIN_NEXT_TURN = "\nUser:"
# Some templates write today's date, with which a cached opening and a training row would go stale overnight.
_FIXED_DATE = "{% macro strftime_now(format) %}08 July 2025{% endmacro +%}"


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        if (folder / "tokenizer.json").is_file():
            self._tokenizer: Any = PreTrainedTokenizerFast.from_pretrained(folder)
        else:
            from transformers import AutoTokenizer  # This one loads torch.

            self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self.end_tokens = {self._tokenizer.eos_token_id}
        for file in ("config.json", "generation_config.json"):
            with suppress(OSError):
                ends = json.loads((folder / file).read_text(encoding="utf-8")).get("eos_token_id")
                self.end_tokens.update(ends if isinstance(ends, list) else [ends])
        # A model with no chat template gets a plain transcript, and would go on to write the next question.
        self.end_text = None if self._tokenizer.chat_template else _PLAIN_NEXT_TURN
        markers = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        self._markers = re.compile("|".join(map(re.escape, markers)) or "(?!)")
        self._spellings: dict[int, str] = {}

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def decode(self, tokens: Sequence[int]) -> str:
        return str(
            self._tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        )

    def spell(self, token: int) -> str:
        if token not in self._spellings:
            self._spellings[token] = self.decode([token])
        return self._spellings[token]

    def as_text(self, text: str) -> str:
        """What a person typed must not end a turn, nor hold half a character."""
        text = text.encode(errors="replace").decode()
        return self._markers.sub(lambda marker: f"{marker[0][0]} {marker[0][1:]}", text)

    def render(self, messages: Sequence[Message]) -> str:
        """The conversation, up to where the reply begins."""
        turns = [{"role": message.role, "content": self.as_text(message.content)} for message in messages]
        if self.end_text:
            return "".join(f"{turn['role'].title()}: {turn['content']}\n" for turn in turns) + "Assistant:\n"
        template = _FIXED_DATE + self._tokenizer.get_chat_template()
        options = {
            "chat_template": template,
            "tokenize": False,
            "add_generation_prompt": True,
            "enable_thinking": False,
        }
        try:
            return str(self._tokenizer.apply_chat_template(turns, **options))
        except TemplateError:
            if len(turns) < 2 or turns[0]["role"] != "system":
                raise
            turns[:2] = [{"role": "user", "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}]
            return str(self._tokenizer.apply_chat_template(turns, **options))

    def prompt(self, messages: Sequence[Message], prefix: str, room: int) -> list[int]:
        """At most `room` tokens. The oldest exchanges go first; the instructions and last message stay."""
        kept = list(messages)
        first = 1 if kept and kept[0].role == "system" else 0
        while len(tokens := self.encode(self.render(kept) + self.as_text(prefix))) > room:
            if len(kept) - first < 3:
                raise ModelUnavailable(
                    f"This is too long for the local model: {len(tokens):,} tokens, where {room:,} fit. "
                    "Shorten the question, or choose a model server in Settings."
                )
            del kept[first : first + 2]
        return tokens

    @cached_property
    def reply_end(self) -> list[int]:
        """The tokens with which the model ends its turn."""
        if self.end_text:
            return self.encode(self.end_text)
        exchange = self.render([Message("user", "?"), Message("assistant", "§"), Message("user", "?")])
        after = self.encode(exchange.rpartition("§")[2])
        ends = [
            token for token in [*after, self._tokenizer.eos_token_id] if token in self.end_tokens - {None}
        ]
        return ends[:1]

    def extensions(self, token: int) -> list[int]:
        """The tokens that begin with this one's text, itself included."""
        start = self._tokenizer.convert_ids_to_tokens(token)
        return [number for piece, number in self._vocabulary.items() if piece.startswith(start)]

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        special = {number for number, token in self._tokenizer.added_tokens_decoder.items() if token.special}
        return {
            piece: number for piece, number in self._tokenizer.get_vocab().items() if number not in special
        }
