"""Finds where a text mentions the people of a class or a school."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from progressive.masking.senses import Place, Sense, sense_of
from progressive.masking.vocabulary import CUES, Kind, folded, kind_of

_UNSPACED = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0de3"
_WORD = re.compile(rf"(?:[^\W\d_²³¹{_UNSPACED}]|[{_MARKS}])+")
_HUMP = re.compile(r"[A-Z]?[^A-Z]+|[A-Z]+(?![^A-Z])")
_HANDLE = re.compile(r"[^\W_]+(?:[._@+/-][^\W_]+)*")
_NUMERALS = re.compile("[〇零一二三四五六七八九十百千万萬两兩]")
_INSIDE_A_NAME = re.compile(r"[ \xa0]+|['’]")
_INSIDE_A_LISTED_NAME = re.compile(r'[ \t,;|"-]+')
# Few letters among its digits: 12000, x2, 3a, 2024/17, 500kg.
_MATHS_LIKE = re.compile(r"(?:[a-z]{1,2}(?![a-z])|\d|[._+/-]|(?:sin|cos|tan|log|max|min)(?![a-z]))+")
_CODE_LIKE = re.compile(r"0\d{4,}|(?!x\d)[a-z]{1,2}[-/]?\d{5,}(?<!000)[a-z]?")
_CALLED_AN_ID = (
    r"\b(?:id|login|log in|username|user name|user|account|logged in as|signed in as"
    r"|(?:student|pupil|school|candidate|roll|id|admission) (?:number|no|num))\b(?:\W|\b(?:is|its)\b)*"
)
_LONGEST_ROUND_NUMBER = 6


@dataclass(frozen=True)
class Person:
    """`handles` are usernames and school IDs."""

    name: str
    handles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mention:
    """One word of a name, or a handle. Those with one `key` get one stand-in.

    It `identifies` someone where it has a title, or another word of the same name beside it.
    """

    start: int
    end: int
    typed: str
    key: str
    sense: Sense
    identifies: bool = False


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self._owners: dict[str, set[int]] = defaultdict(set)
        self._spellings: dict[str, set[str]] = defaultdict(set)
        self._handles: set[str] = set()
        unspaced: set[str] = set()
        for number, person in enumerate(people):
            for word in _WORD.findall(person.name):
                if len(word) > 1 and folded(word) not in CUES["titles"]:
                    self._owners[folded(word)].add(number)
                    self._spellings[folded(word)].add(_spelling(word))
            for handle in map(folded, person.handles):
                if not _WORD.fullmatch(handle) or len(handle) <= 2:
                    self._handles.add(handle)
                elif handle not in CUES["titles"]:
                    self._owners[handle].add(number)
            unspaced.update(_unspaced_forms(person.name))
        self._unspaced = re.compile("|".join(sorted(unspaced, key=lambda name: (-len(name), name))) or "(?!)")
        # Every prompt of an export opens with the same few messages.
        self.mentions = lru_cache(maxsize=256)(self._mentions)

    def has(self, word: str) -> bool:
        return folded(word) in self._owners or folded(word) in self._handles

    def _mentions(self, text: str) -> tuple[Mention, ...]:
        """In order. They do not overlap."""
        handles = list(self._handles_in(text))
        words = [
            word
            for word in self._words_in(text)
            if not any(handle.start <= word.start < handle.end for handle in handles)
        ]
        unspaced = [
            Mention(*match.span(), match[0], match[0], Sense.PERSON, identifies=True)
            for match in self._unspaced.finditer(text)
        ]
        named = [mention for run in self._runs(text, words) for mention in _judged(text, run)]
        return tuple(sorted([*handles, *unspaced, *named], key=lambda mention: mention.start))

    def _handles_in(self, text: str) -> Iterator[Mention]:
        for match in _HANDLE.finditer(text):
            handle = folded(match[0])
            if handle in self._handles and _is_a_handle(handle, Place.of(text, *match.span())):
                yield Mention(*match.span(), match[0], handle, Sense.PERSON, identifies=True)

    def _words_in(self, text: str) -> Iterator[Mention]:
        for match in _WORD.finditer(text):
            if folded(match[0]) in self._owners:
                yield self._mention(match[0], match.start())
            elif self._is_possessive(text, match):
                yield self._mention(match[0][:-1], match.start())
            elif not (match[0].islower() or match[0].istitle()):
                for hump in _HUMP.finditer(match[0]):
                    if folded(hump[0]) in self._owners and kind_of(folded(hump[0])) is Kind.NAME:
                        yield self._mention(hump[0], match.start() + hump.start())

    def _is_possessive(self, text: str, match: re.Match[str]) -> bool:
        """As in "toms" and "marks answer", but not "two marks"."""
        word = folded(match[0])
        if (name := word.removesuffix("s")) not in self._owners:
            return False
        if kind_of(name) is kind_of(word) is Kind.NAME:
            return True
        is_first_name = kind_of(name) in (Kind.MODAL, Kind.GIVEN, Kind.EITHER, Kind.THING)
        return is_first_name and Place.of(text, match.start(), match.end() - 1).is_owner

    def _mention(self, typed: str, start: int) -> Mention:
        """Zoe is Zoë, unless the roster has both."""
        key = _spelling(typed) if len(self._spellings.get(folded(typed), ())) > 1 else folded(typed)
        return Mention(start, start + len(typed), typed, key, Sense.LIKELY_WORD)

    def _runs(self, text: str, words: list[Mention]) -> Iterator[list[Mention]]:
        """Words of one person's name that stand together."""
        run: list[Mention] = []
        for word in words:
            if run and not self._are_one_name(run[-1], text[run[-1].end : word.start], word):
                yield run
                run = []
            run.append(word)
        if run:
            yield run

    def _are_one_name(self, first: Mention, between: str, second: Mention) -> bool:
        """Max Price is in "PRICE, Max", but not in `f(max, price)`."""
        if (
            first.key == second.key
            or not self._owners[folded(first.typed)] & self._owners[folded(second.typed)]
        ):
            return False
        if all(kind_of(folded(word.typed)) is Kind.NAME for word in (first, second)):
            return len(between) <= 3 and "\n" not in between
        is_listed = not (first.typed.islower() or second.typed.islower())
        return bool(
            (_INSIDE_A_LISTED_NAME if is_listed else _INSIDE_A_NAME).fullmatch(between)
            or between in ("'", "’")
        )


def _judged(text: str, run: list[Mention]) -> list[Mention]:
    place = Place.of(text, run[0].start, run[-1].end)
    kinds = [kind_of(folded(word.typed)) for word in run]
    if len(run) == 1:
        sense = sense_of(place, kinds[0])
        return [replace(run[0], sense=sense, identifies=sense is Sense.PERSON and place.has_title)]
    if Kind.NAME in kinds or all(word.typed.istitle() for word in run):
        is_whole = not (place.follows(r"\b(?:the|a)") and Kind.NAME not in kinds)
    else:
        # "the max price", "will do"
        is_whole = sense_of(place, Kind.EITHER) is Sense.PERSON or "," in place.typed
    if is_whole:
        return [replace(word, sense=Sense.PERSON, identifies=True) for word in run]
    return [replace(word, sense=Sense.LIKELY_WORD if place.is_capitalised else Sense.WORD) for word in run]


def _is_a_handle(handle: str, place: Place) -> bool:
    """One that could be maths counts only where the text says what it is."""
    if not _MATHS_LIKE.fullmatch(handle) and not all(
        kind_of(word) is not Kind.NAME for word in _WORD.findall(handle)
    ):
        return True
    if place.follows(_CALLED_AN_ID) or place.precedes(r"is my (?:\w+ )?(?:id|login|username)\b"):
        return True
    if place.is_in_a_formula or place.follows(r"\d[.,]"):
        return False
    is_long = len(handle) > _LONGEST_ROUND_NUMBER and not handle.endswith("00")
    is_own = is_long and not place.mentions("numbers") and place.follows(r"\b(?:my number is|i am|im)")
    is_username = not _MATHS_LIKE.fullmatch(handle) and "." in handle and not place.after.startswith("(")
    return bool(is_own or is_username or _CODE_LIKE.fullmatch(handle))


def _unspaced_forms(name: str) -> Iterator[str]:
    """Chinese, Japanese, Korean and Thai names stand among other words with no space around them."""
    parts = re.findall(f"[{_UNSPACED}]+", name)
    whole = "".join(parts)
    if len(whole) > 1:
        yield whole
    given = [whole[1:]] if len(parts) == 1 and len(whole) == 3 else parts
    yield from (part for part in given if len(part) > 1 and not _NUMERALS.search(part))


def _spelling(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()
