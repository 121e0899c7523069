"""Marks past attempts again when a question's key or marking settings change.

An attempt at another wording answered another question, and one at a variant has a key of its own, so both
keep their marks. A teacher's override stands, whatever the marker now says beneath it.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from notebooks_app.models import Question
from progressive.backends.base import Listener
from progressive.marking import Mark, Verdict
from tutor.classroom import topics
from tutor.classroom.actions.tallies import recount
from tutor.classroom.marking import scheme_of_question
from tutor.classroom.models import Attempt, Classroom, Work
from tutor.classroom.selectors.answers import present_wordings
from tutor.jobs import actions as jobs
from tutor.jobs.registry import Commit
from tutor.pages import live

_BATCH = 100


def on_reworded(question: Question, **signal: Any) -> None:
    request(question, Attempt.objects.filter(version__in=present_wordings([question])))


def on_published(question: Question, **signal: Any) -> None:
    if question.key:
        _announce(question)
    else:
        # Its solution's answer serves as its key.
        on_reworded(question)


@transaction.atomic
def request(question: Question, attempts: QuerySet[Attempt]) -> None:
    if scheme_of_question(question).key and attempts.filter(work__variant__isnull=True).update(stale=True):
        jobs.enqueue(topics.REMARK_TASK, question.pk)
    _announce(question)


class MarkAgain:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        scheme = scheme_of_question(Question.objects.get(pk=subject_id))
        stale = Attempt.objects.filter(version__question=subject_id, stale=True)
        texts = dict(stale.values_list("pk", "text")[:_BATCH])
        marks = {text: (scheme.mark(text), scheme.value_of(text)) for text in set(texts.values())}

        def commit() -> bool:
            question = Question.objects.select_for_update().get(pk=subject_id)
            if not scheme.key and not scheme_of_question(question).key:
                stale.update(stale=False)
            elif scheme_of_question(question) == scheme:
                _store(question, {pk: marks[text] for pk, text in texts.items()})
            _announce(question)
            return stale.exists()

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        """The attempts stay stale, and the question's results page offers to start again."""
        _announce(Question.objects.get(pk=subject_id))

    def audience(self, subject_id: int) -> str:
        return live.audience(Question.objects.values_list("notebook__owner", flat=True).get(pk=subject_id))


def _store(question: Question, marks: dict[int, tuple[Mark, str]]) -> None:
    version = question.versions.get(number=question.version)
    touched = Attempt.objects.filter(pk__in=marks).values("work")
    works = list(Work.objects.select_for_update().filter(pk__in=touched))
    for pk, (mark, value) in marks.items():
        # It was read once and cost a try, so it cannot become unreadable: the teacher decides.
        verdict = Verdict.UNDECIDED if mark.verdict is Verdict.UNREADABLE else mark.verdict
        Attempt.objects.filter(pk=pk).update(
            verdict=verdict, reason=mark.reason, value=value, version=version, stale=False
        )
    for work in works:
        recount(work)


def _announce(question: Question) -> None:
    for classroom in Classroom.objects.filter(assignments__items__question=question).distinct():
        topics.announce_class(classroom)
