"""Tell the commoner languages apart, and spell a number in each."""

import re
import tomllib
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files

from unicode_rbnf import RbnfEngine

from progressive.marking.rounding import round_to, write_decimal

_LARGEST_SPELT = 10**12


@dataclass(frozen=True)
class Language:
    """`marks` matches letters that few other languages use. `answer` is how "the answer is" may begin.

    `parts` holds how the words for halves, thirds and so on begin.
    """

    code: str
    name: str
    words: frozenset[str]
    marks: str
    answer: str
    parts: tuple[str, ...]


@cache
def languages() -> tuple[Language, ...]:
    table = tomllib.loads(files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))
    return tuple(
        Language(
            code,
            row["name"],
            frozenset(row.get("words", "").split()),
            row.get("marks", ""),
            row["answer"],
            tuple(row.get("parts", "").split()),
        )
        for code, row in table.items()
    )


def language_of(text: str) -> Language | None:
    """None where the text gives no sign, as with "12?". Statistical detectors fail on texts this short."""
    words = [word for word in re.findall(r"[^\W\d_]+", text.lower()) if len(word) > 1 or not word.isascii()]

    def score(language: Language) -> int:
        marked = sum(bool(language.marks and re.search(language.marks, word)) for word in words)
        return marked + sum(word in language.words for word in words)

    best = max(languages(), key=score)
    return best if score(best) else None


@lru_cache(maxsize=1024)
def spellings(number: Fraction, code: str) -> frozenset[str]:
    """The number in words, in each gender and case, by Unicode's rules for the language."""
    places = next((places for places in range(4) if round_to(number, places) == number), None)
    if places is None or not 0 <= number < _LARGEST_SPELT:
        return frozenset()
    whole, _, decimals = write_decimal(number, places).partition(".")
    result = _engine(code).format_number(f"{whole}.{decimals}" if decimals else int(whole))
    return frozenset(words.lower().replace("\u00ad", "") for words in result.text_by_ruleset.values())


@cache
def _engine(code: str) -> RbnfEngine:
    return RbnfEngine.for_language(code)
