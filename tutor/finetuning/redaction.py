"""Keeps people's names, students' words and keys to services out of exports and training.

Students' own text never reaches a run. What is left to guard against is what teachers type: a question, a
reason for rejecting, the new words of a step.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain

from django.conf import settings
from django.db.models import Q

from notebooks_app.models import Question
from progressive.loop import Judge, State
from progressive.masking import Disguise, Person, Roster
from progressive.masking.disguise import people_in
from tutor.accounts.models import User
from tutor.classroom.models import Attempt, Membership, Message, MistakeReport, OwnQuestion
from tutor.language_models.models import ModelChoice
from tutor.workspace.models import Round

REMOVED = "[removed]"
_CREDENTIAL = re.compile(
    r"\b(?:sk|pk|rk|hf|gsk|xai|ghp|gho|github_pat)[-_](?=[\w-]*[\dA-Z])[\w-]{16,}|\bAIza[\w-]{30,}|\bAKIA[A-Z\d]{16}"
    r"|(?<=Bearer )[\w.~+/=-]{16,}|(?<=://)[^\s/@:]*:[^\s/@]+(?=@)"
)
_SECRET_VARIABLES = ("OPENAI_API_KEY", "HF_TOKEN", "DATABASE_URL", "REDIS_URL")
# Servers that need no key are given placeholders, such as "x", "ollama" or "12345678".
_PLACEHOLDER = re.compile(r".{0,7}|\d{,15}")
_QUOTED_WORDS = 6
# Two people can type the same working, so numbers and letters that stand for them are not words.
_WORD = re.compile(r"[^\W\d_]{2,}|\b[ai]\b")


class Redactor:
    """Reads the school's names and keys once, for any number of texts."""

    def __init__(self) -> None:
        people = [
            *User.objects.values_list("name", "username"),
            *Membership.objects.exclude(school_id="").values_list("student__name", "school_id"),
        ]
        self._roster = Roster(Person(name, (handle,)) for name, handle in people)
        stored = ModelChoice.objects.values_list("api_key", flat=True)
        keys = {
            *stored,
            settings.SECRET_KEY,
            *(os.environ.get(name, "").strip() for name in _SECRET_VARIABLES),
        }
        self._keys = sorted((key for key in keys if not _PLACEHOLDER.fullmatch(key)), key=len, reverse=True)

    def clean(self, text: str) -> str:
        return self.for_texts([text])(text)

    def for_texts(
        self, texts: Iterable[str], question: str = "", states: Iterable[State] = ()
    ) -> Callable[[str], str]:
        """Cleans these texts alike, so that a question, its program and its key still agree.

        A model may repeat what a teacher told it in these runs, so a name in such a remark goes from all.
        """
        texts = list(texts)
        lines = (line.strip() for text in texts for line in text.splitlines())
        echoed = (remark for line in lines for remark in self._echoes.get(line, ()))
        remarks = {*echoed, *(remark for state in states for remark in _remarks(state))}
        quotes = sorted((each for each in remarks if self._quotes_a_student(each, question)), key=len)

        def without_secrets(text: str) -> str:
            for secret in (*reversed(quotes), *self._keys):
                text = text.replace(secret, REMOVED)
            return _CREDENTIAL.sub(REMOVED, text)

        texts = [*map(without_secrets, texts)]
        # A first name alone in a question stays, since word problems are full of them.
        names = {each.key for text in texts for each in self._roster.mentions(text) if each.identifies}
        disguise = Disguise(self._roster, texts, only=names | self._named_in(remarks, question))
        return lambda text: disguise.hide(without_secrets(text))

    def _named_in(self, remarks: Iterable[str], question: str) -> set[str]:
        named = {key for remark in remarks for key in people_in(self._roster, remark)}
        return named - people_in(self._roster, question)

    @cached_property
    def _echoes(self) -> dict[str, set[str]]:
        """The lines of programs that repeat something private from a remark, each with those remarks.

        Such a program can end up in another question's example.
        """
        rejected = Q(judgment__judge=Judge.TEACHER, judgment__accepted=False)
        remarked = Round.objects.filter(rejected | Q(edit__isnull=False)).values("run__question")
        questions = Question.objects.filter(pk__in=remarked).prefetch_related("runs__rounds")
        echoes: dict[str, set[str]] = defaultdict(set)
        for question in questions.iterator(chunk_size=200):
            states = [run.state for run in question.runs.all()]
            programs = (round.program for state in states for round in state.rounds)
            lines = {line.strip() for program in programs for line in program.splitlines()}
            for remark in {remark for state in states for remark in _remarks(state)}:
                names = self._named_in([remark], question.text)
                is_quote = self._quotes_a_student(remark, question.text)
                for line in lines if names or is_quote else ():
                    if (is_quote and remark in line) or names & people_in(self._roster, line):
                        echoes[line].add(remark)
        return echoes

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
    judgments = [r.judgment for r in state.rounds if r.judgment and r.judgment.judge is Judge.TEACHER]
    yield from (judgment.reason for judgment in judgments if not judgment.edit)
    for edit in filter(None, [state.edit, *(judgment.edit for judgment in judgments)]):
        yield from filter(None, [edit.words, edit.comment])


def _phrases(text: str) -> Iterator[int]:
    """A hash of each run of words that is long enough to be a quotation."""
    words = _WORD.findall(text.casefold())
    return (hash(tuple(words[n : n + _QUOTED_WORDS])) for n in range(len(words) - _QUOTED_WORDS + 1))
