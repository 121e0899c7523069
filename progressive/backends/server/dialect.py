"""What one server takes in a request, learnt from its replies and its refusals."""

import re
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, Literal, Self

from progressive.backends.base import Request
from progressive.backends.defaults import OPENAI_MODEL
from progressive.backends.fences import inside_block

# Hidden reasoning counts against the limit on a reply, so a model that reasons gets this much more.
REASONING_TOKENS = 8192
_SHORTEST_OVERLAP = 12
_TOO_LARGE = re.compile(r"too (large|long|big)|at most|exceed|context|less than|must be (between|<)|range")


@dataclass(frozen=True)
class Dialect:
    # Ollama reads only `max_tokens` and ignores the newer name in silence, so the older one goes first.
    limit_name: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    temperature: bool = True
    stream: bool = True
    stream_usage: bool = True
    system_role: bool = True
    reasons: bool = False
    # Whether to ask the model not to reason.
    no_reasoning: Literal["unasked", "asked", "refused"] = "unasked"
    continuation: Literal["unknown", "ask", "trailing", "flag"] = "unknown"

    @classmethod
    def of_model(cls, name: str) -> Self:
        """OpenAI's default takes a temperature only while it does not reason, and samples need one."""
        return cls("max_completion_tokens", no_reasoning="asked") if name == OPENAI_MODEL else cls()

    def body(self, request: Request, max_tokens: int) -> dict[str, Any]:
        """The arguments of `chat.completions.create`, but for the model."""
        body: dict[str, Any] = {"messages": self._messages(request)}
        if self.limit_name:
            body[self.limit_name] = max_tokens + (REASONING_TOKENS if self.reasons else 0)
        if self.temperature:
            body["temperature"] = request.temperature
        if self.no_reasoning == "asked":
            body["reasoning_effort"] = "none"
        if self.stream:
            body["stream"] = True
            if self.stream_usage:
                body["stream_options"] = {"include_usage": True}
        if request.prefix and self.continuation == "flag":
            body["extra_body"] = {"continue_final_message": True, "add_generation_prompt": False}
        return body

    def after_refusal(self, complaint: str, request: Request) -> Self | None:
        """A dialect without what the server complained of, or None if there is nothing left to give up."""
        complaint = complaint.lower()

        def names(pattern: str) -> bool:
            return re.search(rf"\b({pattern})\b", complaint) is not None

        if self.no_reasoning == "asked" and names("reasoning_effort|reasoning|think|thinking"):
            return replace(self, no_reasoning="refused", reasons=True)
        if self.limit_name and names(self.limit_name):
            if self.limit_name == "max_tokens" and not _TOO_LARGE.search(complaint):
                return replace(self, limit_name="max_completion_tokens", reasons=True)
            return replace(self, limit_name=None)
        if self.limit_name and names("in the completion|output tokens|max_new_tokens"):
            # The prompt fits, but not with our limit.
            return replace(self, limit_name=None)
        if self.temperature and names("temperature"):
            return replace(self, temperature=False)
        if self.stream and self.stream_usage and names("stream_options|include_usage"):
            return replace(self, stream_usage=False)
        if self.stream and names("stream|streaming"):
            return replace(self, stream=False)
        if self.system_role and names("system|roles must alternate|developer instruction"):
            return replace(self, system_role=False)
        if request.prefix and self.continuation in ("trailing", "flag"):
            return replace(self, continuation="ask")
        return None

    def after_reply(self, signature: str, reasoned: bool) -> Self:
        """`signature` is whatever the server said about itself. We never send a request just to ask."""
        continuation = self.continuation
        if continuation == "unknown":
            if "vllm" in signature.lower():
                continuation = "flag"
            elif re.search(r"ollama|llama\.?cpp", signature.lower()):
                continuation = "trailing"
        return replace(self, continuation=continuation, reasons=self.reasons or reasoned)

    def _messages(self, request: Request) -> list[dict[str, str]]:
        turns: list[tuple[str, str]] = [(message.role, message.content) for message in request.messages]
        if not self.system_role and len(turns) > 1 and turns[0][0] == "system":
            turns[:2] = [("user", f"{turns[0][1]}\n\n{turns[1][1]}")]
        if request.prefix:
            turns.append(("assistant", request.prefix))
            if self.continuation in ("unknown", "ask"):
                ask = files(__package__).joinpath("ask_for_rest.txt").read_text(encoding="utf-8")
                turns.append(("user", ask.strip()))
        return [{"role": role, "content": content} for role, content in turns]


def join(prefix: str, rest: str) -> str:
    """Join a half-written reply to its rest, though the model may have started over or reopened the block."""
    if not prefix:
        return rest
    rest = rest.rpartition("</think>")[2]
    if rest.lstrip().startswith(prefix.lstrip()):
        return prefix + rest.lstrip().removeprefix(prefix.lstrip())
    reopened = re.search(r"```(?:js|javascript)[ \t]*\n|\A\s*```[ \t]*\n(?=.*```)", rest, re.DOTALL)
    if reopened and inside_block(prefix) and "```" not in rest[: reopened.start()]:
        rest = rest[reopened.end() :]
    else:
        reopened = None
    for size in range(min(len(prefix), len(rest)), 0, -1):
        whole_line = prefix[:-size].endswith("\n") and rest[:size].strip(" \t\n}])")
        if prefix.endswith(rest[:size]) and (size >= _SHORTEST_OVERLAP or whole_line):
            return prefix + rest[size:]
    # A new block starts on a new line; glued to a comment, its first statement would vanish.
    return prefix + ("\n" if reopened and not prefix.endswith("\n") else "") + rest
