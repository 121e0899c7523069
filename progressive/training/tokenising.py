"""An example as the tokens that the model reads and writes when it is in use."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from progressive.training.examples import Example

if TYPE_CHECKING:
    from progressive.backends.local.chat import ChatFormat


@dataclass(frozen=True, order=True)
class Tokenised:
    """The model is given the tokens before `start`, and learns to write the rest."""

    tokens: tuple[int, ...]
    start: int

    @property
    def learnt(self) -> int:
        return len(self.tokens) - self.start


def tokenise(example: Example, chat: "ChatFormat") -> Tokenised:
    prompt = chat.prompt(example.prompt, example.opening, sys.maxsize)
    # In use, the last token of a half-written reply is written again: see `Writing`.
    given = prompt[:-1] if example.opening else prompt
    tokens = chat.encode(chat.render(example.prompt) + chat.as_text(example.reply))
    if tokens[: len(given)] != given:
        # The reply's first characters have fused with the prompt's last, which cannot happen in use.
        tokens = prompt + chat.encode(chat.as_text(example.reply.removeprefix(example.opening)))
    return Tokenised((*tokens, *chat.reply_end), len(given))
