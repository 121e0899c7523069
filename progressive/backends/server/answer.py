"""Read a chat completion, streamed or whole, as loosely as real servers write it."""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from progressive.backends.fences import inside_block, program_end

_OPEN, _CLOSE = "<think>", "</think>"


class BrokenAnswer(Exception):
    """The server began to answer and then failed. Another try may work."""


@dataclass
class Answer:
    content: str = ""
    opens_in_reasoning: bool = False  # The server's template writes `<think>`, so the reply need not.
    refusal: str = ""
    reasoned: bool = False
    finish_reason: str | None = None
    closed: bool = False  # The end of the stream was announced, or the body came whole.
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    fingerprint: str = ""

    @property
    def text(self) -> str:
        """Inline reasoning has its opening tag, so that no reader takes it for the reply."""
        is_whole = self.finish_reason != "length" and (self.finish_reason or self.closed)
        may_be_inside = self.opens_in_reasoning and not is_whole and _OPEN not in self.content
        if self.lacks_opening_tag or (may_be_inside and self.content):
            return _OPEN + self.content
        return self.content or self.refusal

    @property
    def lacks_opening_tag(self) -> bool:
        return _CLOSE in self.content and _OPEN not in self.content.partition(_CLOSE)[0]

    @property
    def complete(self) -> bool:
        """A dropped stream can end without an error, so silence counts only with a sign of an ending."""
        if self.finish_reason:
            return True
        if self.closed:
            return bool(self.text) and not inside_block(self.text)
        return program_end(self.text) is not None and not inside_block(self.text)

    def add(self, data: bytes) -> None:
        """Take in one event of a stream, or a whole body."""
        if data.strip() == b"[DONE]":
            self.closed = True
            return
        try:
            self._add_chunk(json.loads(data))
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise BrokenAnswer("sent something that is not a chat reply") from error

    def _add_chunk(self, chunk: Any) -> None:
        if problem := chunk.get("error"):
            raise BrokenAnswer(f"reported an error ({error_text(problem)})")
        if usage := chunk.get("usage"):
            self.prompt_tokens = _count(usage.get("prompt_tokens"))
            self.reply_tokens = _count(usage.get("completion_tokens"))
            # Gemini's hidden reasoning shows only in the total.
            if self.prompt_tokens and (total := _count(usage.get("total_tokens"))):
                written = total - self.prompt_tokens
                self.reasoned |= written > (self.reply_tokens or 0)
                self.reply_tokens = max(written, self.reply_tokens or 0)
            self.reasoned |= bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        self.fingerprint = str(chunk.get("system_fingerprint") or self.fingerprint)
        if not chunk.get("choices"):
            return
        choice = chunk["choices"][0]
        part = choice.get("delta") or choice.get("message") or {}
        self.content += _plain(part.get("content"))
        self.refusal += part.get("refusal") or ""
        self.reasoned |= bool(part.get("reasoning") or part.get("reasoning_content"))
        self.reasoned |= self.text.lstrip().startswith(_OPEN)
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        if self.finish_reason in ("error", "abort"):
            raise BrokenAnswer("gave up in the middle of its reply")


def error_text(body: object) -> str:
    """The words of an error body, in any of the usual shapes."""
    if isinstance(body, list) and body:
        return error_text(body[0])
    if isinstance(body, dict):
        for key in ("error", "message", "detail"):
            if body.get(key):
                return error_text(body[key])
    return " ".join(str(body or "").split())


async def events(blocks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each server-sent event; or the whole body, from a server that ignored `stream`.

    The SDK's own reader hides `[DONE]`, which is what tells a finished stream from a dropped one.
    """
    pending = b""
    async for block in blocks:
        pending += block
        if pending.lstrip().startswith(b"{"):
            continue
        *lines, pending = pending.split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and line[5:].strip():
                yield line[5:]
    if pending.lstrip().startswith(b"{"):
        yield pending
        yield b"[DONE]"
    elif pending.startswith(b"data:"):
        yield pending[5:]


def _plain(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return "" if content is None else str(content)


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
