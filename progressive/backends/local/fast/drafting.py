"""Guess the next tokens from the prompt and from earlier replies. The model checks every guess."""

import numpy as np


class Drafter:
    def __init__(self) -> None:
        self._history: list[int] = []

    def remember(self, tokens: list[int]) -> None:
        self._history = (self._history + tokens)[-8000:]

    def guess(self, prompt: list[int], reply: list[int], most: int) -> list[int]:
        text = np.array(self._history + prompt + reply)
        ends = np.arange(12, len(text) - 1)
        length = 0
        while length < 12 and len(longer := ends[text[ends - length] == text[-1 - length]]):
            ends, length = longer, length + 1
        if length < 2:
            return []
        return [int(token) for token in text[ends[-1] + 1 :][: min(most, 1 if length < 4 else 3)]]
