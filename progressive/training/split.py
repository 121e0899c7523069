"""Which questions are trained on, and which are held out to measure the result.

The split depends on a question's words alone, so it is the same on each computer and for each copy. A change
to this module moves questions across it, and so spoils the comparison of adapters that schools already have.
"""

import hashlib
import re
import unicodedata
from enum import StrEnum

from progressive.numbering import without_numbering

HELD_OUT_ONE_IN = 5

_NUMBER_WORDS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen"
    "|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand"
    "|million|billion|trillion"
)
_NUMERAL = re.compile(rf"\d+(?:(?:st|nd|rd|th)\b)?|\b(?:{_NUMBER_WORDS})\b")
# The pieces of 1,250.5, 3/4, 2 1/2 and twenty-one, and of a list of numbers.
_RUN_OF_NUMERALS = re.compile(r"0(?:(?:[\s.,/⁄:'’{}\\]*|-)0)*")
_TOKEN = re.compile(r"[^\W\d_]+|[0+*×÷/^=<>%√]")


class Split(StrEnum):
    ALL = "all"
    TRAIN = "train"
    HELD_OUT = "held-out"

    def holds(self, identity: str) -> bool:
        return self is Split.ALL or self is split_of(identity)


def identity(text: str) -> str:
    """The same for wordings that differ only in numbers, marks, plurals, case, spacing and punctuation."""
    plain = without_numbering(unicodedata.normalize("NFKC", text)).casefold()
    masked = _RUN_OF_NUMERALS.sub("0", _NUMERAL.sub("0", plain))
    words = " ".join(map(_stem, _TOKEN.findall(masked)))
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def split_of(identity: str) -> Split:
    return Split.TRAIN if int(identity, 16) % HELD_OUT_ONE_IN else Split.HELD_OUT


def _stem(word: str) -> str:
    """The same for the words that change with a number: 1 box and 2 boxes, an 8 and a 9."""
    return {"an": "a", "are": "i", "were": "wa"}.get(word) or re.sub(r"(?:ie|y|s?e)?s*$", "", word)
