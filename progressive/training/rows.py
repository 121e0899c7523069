"""Examples as the rows that TRL's trainers read."""

import hashlib
from collections.abc import Iterable, Iterator
from enum import StrEnum
from importlib.resources import files

from progressive.backends.base import Message
from progressive.training.examples import Example

Row = dict[str, object]


class Shape(StrEnum):
    SFT = "sft"
    DPO = "dpo"
    KTO = "kto"


class Distinct:
    """Tells whether a value is new, and keeps no more of it than a digest."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def is_new(self, value: object) -> bool:
        known = len(self._seen)
        self._seen.add(hashlib.sha256(ascii(value).encode()).digest())
        return len(self._seen) > known


def rows(shape: Shape, examples: Iterable[Example]) -> Iterator[Row]:
    """Each once."""
    return filter(Distinct().is_new, (row for example in examples for row in rows_of(shape, example)))


def rows_of(shape: Shape, example: Example) -> list[Row]:
    prompt = [_turn(message) for message in (*example.prompt, *_request_for_the_rest(example.opening))]
    right, wrong = (
        [_turn(Message("assistant", text.removeprefix(example.opening)))]
        for text in (example.reply, example.rejected)
    )
    if shape is Shape.SFT:
        return [{"messages": [*prompt, *right]}]
    if shape is Shape.DPO:
        return [{"prompt": prompt, "chosen": right, "rejected": wrong}] if example.rejected else []
    labelled = [(right, True), (wrong, False)] if example.rejected else [(right, True)]
    return [{"prompt": prompt, "completion": reply, "label": label} for reply, label in labelled]


def _request_for_the_rest(opening: str) -> tuple[Message, ...]:
    """These shapes cannot hold half a reply, so it is put as it is to a server that cannot continue one."""
    if not opening:
        return ()
    ask = files("progressive.backends.server").joinpath("ask_for_rest.txt").read_text(encoding="utf-8")
    return Message("assistant", opening), Message("user", ask.strip())


def _turn(message: Message) -> dict[str, str]:
    return {"role": message.role, "content": message.content}
