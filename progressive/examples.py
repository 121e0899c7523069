"""Approved solutions as examples for a new question, and how to find the most similar ones."""

import heapq
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from progressive.numbering import without_numbering

MOST_EXAMPLES = 2
# A local model has to read each example anew, and one that is only loosely related does not pay for that.
LEAST_SIMILARITY = 0.4
_LONGEST_CHARS = 2_000
# A number, a word in Latin, Greek or Cyrillic letters, or else one character, as Chinese needs.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[a-zà-öø-ԯ]+|[^\s.,?!:;'\"]")


@dataclass(frozen=True)
class Solved:
    question: str
    program: str


def most_similar(
    question: str, approved: Iterable[Solved], most: int = MOST_EXAMPLES, least: float = LEAST_SIMILARITY
) -> tuple[Solved, ...]:
    """The closest comes last, next to the question. A copy of the question itself is never among them."""
    terms = _terms(question)
    usable = {
        solved.question: solved
        for solved in approved
        if solved.program and len(solved.question) + len(solved.program) <= _LONGEST_CHARS
    }
    scored = [(_cosine(terms, _terms(text)), solved) for text, solved in usable.items()]
    close = (pair for pair in scored if pair[0] >= least and not same_question(question, pair[1].question))
    return tuple(solved for _, solved in reversed(heapq.nlargest(most, close, key=lambda pair: pair[0])))


def same_question(first: str, second: str) -> bool:
    """Apart from case, spacing, punctuation, and its number and its marks on a sheet."""
    return _wording(first) == _wording(second)


def _wording(text: str) -> list[str]:
    return _TOKEN.findall(without_numbering(text).casefold())


def _terms(text: str) -> set[object]:
    """Its words and word pairs. All numbers count as one word."""
    words = ["0" if word[0].isdigit() else word for word in _TOKEN.findall(text.casefold())]
    return {*words, *pairwise(words)}


def _cosine(first: set[object], second: set[object]) -> float:
    return len(first & second) / math.sqrt(len(first) * len(second)) if first and second else 0.0
