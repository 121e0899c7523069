"""Keeps people's names, students' words and keys to services out of exports and training.

Students' own text never reaches a run. What is left to guard against is what teachers type: a question, a
reason for rejecting, the new words of a step.
"""

import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, count

from django.conf import settings

from progressive.loop import Judge, State
from tutor.accounts.models import User
from tutor.classroom.models import Attempt, Message, MistakeReport, OwnQuestion
from tutor.classroom.study.names import Disguise
from tutor.language_models.models import ModelChoice

REMOVED = "[removed]"
_STAND_INS = "Robin Morgan Casey Jamie Riley Jordan Taylor Avery Quinn Harper Reese Sage Blair Rowan"
_CREDENTIAL = re.compile(
    r"\b(?:sk|pk|rk|hf|gsk|xai|ghp|gho|github_pat)[-_](?=[\w-]*[\dA-Z])[\w-]{16,}|\bAIza[\w-]{30,}|\bAKIA[A-Z\d]{16}"
    r"|(?<=Bearer )[\w.~+/=-]{16,}|(?<=://)[^\s/@:]*:[^\s/@]+(?=@)"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
)
_SECRET_VARIABLES = ("OPENAI_API_KEY", "HF_TOKEN", "DATABASE_URL", "REDIS_URL")
# Servers that need no key are given placeholders, such as "x" or "ollama".
_SHORTEST_KEY = 8
_QUOTED_WORDS = 6
_WORD = re.compile(r"\w+")


class Redactor:
    """Reads the school's names and keys once, for any number of texts."""

    def __init__(self) -> None:
        people = list(User.objects.values_list("name", "username"))
        self._names = [name for person in people for name in person]
        wholes = [words for name, _username in people if len(words := _words(name)) > 1]
        # A table or a register may put the surname first.
        self._whole_names = {*wholes, *((words[-1], *words[:-1]) for words in wholes)}
        self._lengths = sorted({len(words) for words in self._whole_names}, reverse=True)
        stored = ModelChoice.objects.values_list("api_key", flat=True)
        keys = {
            *stored,
            settings.SECRET_KEY,
            *(os.environ.get(name, "").strip() for name in _SECRET_VARIABLES),
        }
        self._keys = sorted((key for key in keys if len(key) >= _SHORTEST_KEY), key=len, reverse=True)
        # Every prompt opens with the same few messages.
        self.clean = lru_cache(maxsize=256)(self._clean)

    def for_runs(self, question: str, states: Iterable[State]) -> Callable[[str], str]:
        """Cleans any text of these runs. A model may repeat what a teacher told it, so that goes too."""
        swaps: dict[str, str] = {}
        remarks = sorted({remark for state in states for remark in _remarks(state)})
        disguise = Disguise(self._names, question) if remarks else None
        for remark in remarks:
            assert disguise is not None
            if self._quotes_a_student(remark, question):
                swaps[remark] = REMOVED
            for stand_in in sorted(set(_WORD.findall(disguise.hide(remark))) - set(_WORD.findall(remark))):
                name = disguise.restore(stand_in)
                swaps |= {word: stand_in for word in name.split() if len(word) > 1 and word not in question}
                swaps[name] = stand_in
        if not swaps:
            return self.clean
        found = re.compile("|".join(map(_whole, sorted(swaps, key=len, reverse=True))))
        return lambda text: self.clean(found.sub(lambda match: swaps[match[0]], text))

    def _clean(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, REMOVED)
        return self._without_whole_names(_CREDENTIAL.sub(REMOVED, text))

    def _without_whole_names(self, text: str) -> str:
        """A first name alone stays, since word problems are full of them.

        Each word has a stand-in of its own, so that a table keeps its cells and two people stay two.
        """
        words = [_folded(word) for word in _WORD.findall(text)]
        named = {
            place
            for start in range(len(words))
            for length in self._lengths
            if (name := tuple(words[start : start + length])) in self._whole_names
            for place in range(start, start + len(name))
        }
        places = count()
        return _WORD.sub(lambda word: _stand_in(word[0]) if next(places) in named else word[0], text)

    def _quotes_a_student(self, remark: str, question: str) -> bool:
        phrases = set(_phrases(remark)) - set(_phrases(question))
        return bool(phrases) and not phrases.isdisjoint(self._students_phrases)

    @cached_property
    def _students_phrases(self) -> set[int]:
        texts = chain(
            Message.objects.values_list("text", flat=True).iterator(),
            OwnQuestion.objects.values_list("text", flat=True).iterator(),
            MistakeReport.objects.values_list("text", flat=True).iterator(),
            Attempt.objects.filter(text__contains=" ").values_list("text", flat=True).iterator(),
        )
        return {phrase for text in texts for phrase in _phrases(text)}


def _remarks(state: State) -> Iterator[str]:
    if state.edit:
        yield state.edit.words
    for round in state.rounds:
        if round.judgment and round.judgment.judge is Judge.TEACHER:
            yield round.judgment.edit.words if round.judgment.edit else round.judgment.reason


def _phrases(text: str) -> Iterator[int]:
    """A hash of each run of words that is long enough to be a quotation."""
    words = _WORD.findall(text.casefold())
    return (hash(tuple(words[n : n + _QUOTED_WORDS])) for n in range(len(words) - _QUOTED_WORDS + 1))


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(_folded, _WORD.findall(text)))


def _folded(word: str) -> str:
    letters = word if word.isascii() else unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters.casefold() if not unicodedata.combining(letter))


def _whole(words: str) -> str:
    """Chinese and Japanese put no spaces between words."""
    spaced = unicodedata.east_asian_width(words[0]) != "W"
    return rf"(?<!\w){re.escape(words)}(?!\w)" if spaced else re.escape(words)


def _stand_in(word: str) -> str:
    others = [name for name in _STAND_INS.split() if _folded(name) != _folded(word)]
    return others[zlib.crc32(_folded(word).encode()) % len(others)]
