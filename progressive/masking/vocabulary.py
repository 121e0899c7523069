"""The words of `words.toml`, and one spelling to compare names by."""

import tomllib
import unicodedata
from enum import StrEnum
from functools import cache
from importlib.resources import files


class Kind(StrEnum):
    """What else a name can be. `words.toml` describes those that it lists."""

    NAME = "name"
    SHORT = "short"  # Two letters, which may be a product or a line's ends.
    GRAMMAR = "grammar"
    MODAL = "modal"
    GIVEN = "given"
    EITHER = "either"
    THING = "thing"
    PLAIN = "plain"
    NUMERAL = "numeral"


_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_KINDS = {word: Kind(kind) for kind, words in _WORDS["kinds"].items() for word in words.split()}
CUES: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _WORDS["cues"].items()}
_PLAIN_LETTERS = str.maketrans("’øłđı", "'oldi")


def kind_of(word: str) -> Kind:
    return _KINDS.get(word, Kind.SHORT if len(word) <= 2 and word.isascii() else Kind.NAME)


@cache
def any_of(*cues: str) -> str:
    """A pattern for one whole word from these lists."""
    return rf"\b(?:{'|'.join(sorted(word for cue in cues for word in CUES[cue]))})\b"


def folded(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
