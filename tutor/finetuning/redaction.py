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
from itertools import chain, count, pairwise, starmap

from django.conf import settings
from django.db.models import Q

from notebooks_app.models import Question
from progressive.loop import Judge, State
from tutor.accounts.models import User
from tutor.classroom.models import Attempt, Message, MistakeReport, OwnQuestion
from tutor.classroom.study.names import Disguise
from tutor.language_models.models import ModelChoice
from tutor.workspace.models import Round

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
_INSIDE_A_NAME = re.compile(r"\s+|[-'’]")
_INSIDE_A_LISTED_NAME = re.compile(r'[\s,;.|"]+')


class Redactor:
    """Reads the school's names and keys once, for any number of texts."""

    def __init__(self) -> None:
        people = list(User.objects.values_list("name", "username"))
        self._names = [name for person in people for name in person]
        # "Student 12" names no one, and is in many a question.
        real = (name for name, _username in people if not any(map(str.isdigit, name)))
        wholes = [words for name in real if len(words := _words(name)) > 1]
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
        without_remarks = _swapping(self._swaps(question, states))
        return lambda text: self.clean(without_remarks(text))

    def _swaps(self, question: str, states: Iterable[State]) -> dict[str, str]:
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
        return swaps

    @cached_property
    def _without_echoes(self) -> Callable[[str], str]:
        """A remark can end up in a line of a program, and that program in another question's example."""
        rejected = Q(judgment__judge=Judge.TEACHER, judgment__accepted=False)
        remarked = Round.objects.filter(rejected | Q(edit__isnull=False)).values("run__question")
        questions = Question.objects.filter(pk__in=remarked).prefetch_related("runs__rounds")
        swaps: dict[str, str] = {}
        for question in questions.iterator(chunk_size=200):
            states = [run.state for run in question.runs.all()]
            swap = _swapping(self._swaps(question.text, states))
            programs = (round.program for state in states for round in state.rounds)
            lines = {line.strip() for program in programs for line in program.splitlines()}
            swaps |= {line: swap(line) for line in lines if swap(line) != line}
        return _swapping(swaps)

    def _clean(self, text: str) -> str:
        text = self._without_echoes(text)
        for key in self._keys:
            text = text.replace(key, REMOVED)
        return self._without_whole_names(_CREDENTIAL.sub(REMOVED, text))

    def _without_whole_names(self, text: str) -> str:
        """A first name alone stays, since word problems are full of them.

        Each word has a stand-in of its own, so that a table keeps its cells and two people stay two.
        """
        found = list(_WORD.finditer(text))
        words = [_folded(word[0]) for word in found]
        named = {
            place
            for start in range(len(words))
            for length in self._lengths
            if (name := tuple(words[start : start + length])) in self._whole_names
            and all(starmap(_are_one_name, pairwise(found[start : start + length])))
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


def _swapping(swaps: dict[str, str]) -> Callable[[str], str]:
    if not swaps:
        return str
    found = re.compile("|".join(map(_whole, sorted(swaps, key=len, reverse=True))))
    return lambda text: found.sub(lambda match: swaps[match[0]], text)


def _are_one_name(first: re.Match[str], second: re.Match[str]) -> bool:
    """Max Price is in "PRICE, Max", but not in `Math.max(price, 5)` or `f(max, price)`."""
    between = first.string[first.end() : second.start()]
    is_listed = not first[0].islower() and _INSIDE_A_LISTED_NAME.fullmatch(between)
    return bool(is_listed or _INSIDE_A_NAME.fullmatch(between))


def _remarks(state: State) -> Iterator[str]:
    judgments = [r.judgment for r in state.rounds if r.judgment and r.judgment.judge is Judge.TEACHER]
    yield from (judgment.reason for judgment in judgments if not judgment.edit)
    for edit in filter(None, [state.edit, *(judgment.edit for judgment in judgments)]):
        yield from filter(None, [edit.words, edit.comment])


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
