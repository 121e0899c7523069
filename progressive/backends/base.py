"""What the engine asks of a language model."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One reply to write.

    `max_tokens` of None means the back end's `reply_tokens`. `prefix` is a half-written reply to continue.
    `wants_program` lets a back end stop once a whole code block is written.
    """

    messages: tuple[Message, ...]
    max_tokens: int | None = None
    temperature: float = 0.0
    prefix: str = ""
    wants_program: bool = False


@dataclass(frozen=True)
class Reply:
    """`text` includes the request's prefix. Token counts are None where a server does not report them."""

    text: str
    cut_off: bool = False
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Likelihood:
    """The natural logarithm of a text's probability, summed over its tokens."""

    log_probability: float
    tokens: int


@dataclass(frozen=True)
class Progress:
    """Work that comes before the first token: a download, a conversion, a retry."""

    message: str
    fraction: float | None = None


@dataclass(frozen=True)
class Listener:
    """The caller's side of a slow call. `on_text` gets the whole reply so far, so a retry can start over.

    A call that `can_wait` is a batch's: a local model sets it aside while a person waits for another.
    """

    on_text: Callable[[str], None] = lambda text: None
    on_progress: Callable[[Progress], None] = lambda progress: None
    cancel: threading.Event = field(default_factory=threading.Event)
    can_wait: bool = False

    def without_text(self) -> "Listener":
        return Listener(on_progress=self.on_progress, cancel=self.cancel, can_wait=self.can_wait)


@dataclass(frozen=True)
class ModelInfo:
    """The model that really answers. `notice` says why it, or its engine, is not the usual one."""

    name: str
    engine: str
    notice: str = ""
    adapter: str = ""


class ModelUnavailable(Exception):
    """The model cannot answer now, and brief retries did not help. The message says what to do."""


class Cancelled(Exception):
    """The listener's `cancel` was set."""


class Backend(Protocol):
    """Safe to share between threads. Each slow method may raise `ModelUnavailable` or `Cancelled`."""

    reply_tokens: int

    def prepare(self, listener: Listener) -> ModelInfo:
        """Download and load what is needed. Quick once that is done."""

    def generate(self, request: Request, listener: Listener) -> Reply: ...

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        """Write `count` independent replies. `on_text` follows one of them at a time."""

    def close(self) -> None: ...


@runtime_checkable
class Scorer(Protocol):
    """A back end that can score a given text. Local models can; few servers do."""

    def score(
        self, messages: tuple[Message, ...], texts: Sequence[str], listener: Listener
    ) -> tuple[Likelihood, ...]:
        """How likely each text is as the start of the reply to `messages`."""
