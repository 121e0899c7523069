"""Whether a student's text is an assigned question, pasted in or put in other words.

It looks at the two texts alone and never at a key, so that being refused tells the student nothing.
"""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Self

from progressive.marking.numerals import COUNTS, scan_words
from progressive.marking.words import word_set
from progressive.program.givens import givens_in
from progressive.question_numbers import with_decimal_points

_COMMON = word_set(
    """the and what how many much are was were has have does did for from with that this there each its his
    her they their she find work out calculate give your answer please can you"""
)
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_POWER = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_HALF = 0.5
_NEARLY_ALL = 0.8
_ENOUGH_NUMBERS = 3
_ENOUGH_WORDS = 3


@dataclass(frozen=True)
class Gist:
    """The numbers and the telling words of a text."""

    numbers: frozenset[Fraction]
    words: frozenset[str]

    @classmethod
    @lru_cache(maxsize=2048)
    def of(cls, text: str, *, decimal_comma: bool = False) -> Self:
        text = unicodedata.normalize("NFKC", _POWER.sub(r"^\g<0> ", text)).casefold()
        text = "".join(character for character in text if unicodedata.category(character) != "Cf")
        text = _LATEX_COMMAND.sub(" ", text.replace("{,}", ",").replace(r"\,", ""))
        text = _with_digits(with_decimal_points(text) if decimal_comma else text)
        # A space keeps the 4 of "3x4" from reading as part of a name.
        givens = givens_in(re.sub(r"(?<=[a-df-z])(?=\d)", " ", text))
        words = {word.removesuffix("s") for word in re.findall(r"[^\W\d_]{3,}", text) if word not in _COMMON}
        return cls(frozenset(abs(Fraction(given.value)) for given in givens), frozenset(words))

    def copies(self, assigned: "Gist") -> bool:
        """Whether it has all of the question's numbers, and enough else to rule out chance."""
        if not assigned.numbers <= self.numbers:
            return False
        shared = self._share_of_words(assigned)
        if not assigned.numbers:
            return shared >= _NEARLY_ALL and len(assigned.words) >= _ENOUGH_WORDS
        same_pair = self.numbers == assigned.numbers and len(assigned.numbers) > 1
        return same_pair or len(assigned.numbers) >= _ENOUGH_NUMBERS or shared >= _HALF

    def touches(self, assigned: "Gist") -> bool:
        """Whether the two have enough in common for one answer to both to be no accident."""
        shared = len(self.numbers & assigned.numbers) / max(1, len(assigned.numbers))
        is_telling = len(assigned.words) >= _ENOUGH_WORDS or not assigned.numbers
        return shared >= _HALF or (is_telling and self._share_of_words(assigned) >= _HALF)

    def _share_of_words(self, assigned: "Gist") -> float:
        return len(self.words & assigned.words) / max(1, len(assigned.words))


def _with_digits(text: str) -> str:
    """Whole numbers and decimals that are spelt out, as digits."""
    pieces, done = [], 0
    for word in re.finditer(r"[a-z]+", text):
        found = scan_words(text, word.start()) if word.start() >= done and word[0] in COUNTS else None
        if found and found[0].value is not None:
            pieces += [text[done : word.start()], found[0].text]
            done = found[1]
    return "".join([*pieces, text[done:]])
