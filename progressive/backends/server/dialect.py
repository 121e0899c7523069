"""What one server takes in a request, learnt from its replies and its refusals."""

import re
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, Literal, Self

from progressive.backends.base import Request
from progressive.backends.defaults import OPENAI_MODEL
from progressive.backends.fences import inside_block
from progressive.backends.server.answer import Answer

# Hidden reasoning counts against the limit on a reply, so a model that reasons gets this much more.
REASONING_TOKENS = 8192
_KINDS = {"vllm": "vllm", "ollama": "ollama", "llama.cpp": r"llama\.?cpp"}
_OLLAMA_CONTEXT = 4096
_MOST_BYTES_A_TOKEN = 5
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
    # Whether its template writes `<think>` before each reply. None until it has finished a reply.
    opens_reasoning: bool | None = None
    # Whether to ask the model not to reason.
    no_reasoning: Literal["unasked", "asked", "refused"] = "unasked"
    continuation: Literal["unknown", "ask", "trailing", "flag"] = "unknown"
    kind: str = ""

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

    def after_introduction(self, signature: str) -> Self:
        """`signature` is whatever the server said about itself. We never send a request just to ask."""
        known = (kind for kind in _KINDS if re.search(_KINDS[kind], signature, re.IGNORECASE))
        kind = self.kind or next(known, "")
        if self.continuation != "unknown" or not kind:
            return replace(self, kind=kind)
        return replace(self, kind=kind, continuation="flag" if kind == "vllm" else "trailing")

    def after_reply(self, answer: Answer, request: Request) -> Self:
        learnt = self.after_introduction(answer.fingerprint)
        cut_off = answer.finish_reason == "length"
        if answer.lacks_opening_tag or not (cut_off or request.prefix):
            learnt = replace(learnt, opens_reasoning=answer.lacks_opening_tag)
        # vLLM leaves reasoning inline by default, so a reply cut off with no tag may be nothing else.
        is_suspect = not answer.text or (learnt.kind == "vllm" and learnt.opens_reasoning is None)
        if answer.reasoned or (cut_off and is_suspect):
            learnt = replace(learnt, reasons=True)
        # Ollama's usual context is too short for reasoning, which would push the question out of it.
        if answer.reasoned and learnt.kind == "ollama" and learnt.no_reasoning == "unasked":
            learnt = replace(learnt, no_reasoning="asked")
        return learnt

    def cut_prompt(self, answer: Answer, request: Request) -> bool:
        """Ollama drops what does not fit its context without a word. Only its count of tokens shows it."""
        if self.kind != "ollama" or not answer.prompt_tokens:
            return False
        fewest = sum(len(message.content.encode()) for message in request.messages) / _MOST_BYTES_A_TOKEN
        is_full = answer.prompt_tokens in (_OLLAMA_CONTEXT - 1, _OLLAMA_CONTEXT)
        return is_full or fewest > max(_OLLAMA_CONTEXT, answer.prompt_tokens)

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
