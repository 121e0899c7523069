"""Marks past attempts again when what they were marked against changes.

An attempt at another wording answered another question, and keeps its mark. One at a student's own numbers
has its key from the worked solution, so it waits until that is published again. A teacher's override stands,
whatever the marker now says beneath it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from notebooks_app.models import Question
from progressive.backends.base import Listener
from progressive.marking import Verdict
from tutor.classroom import topics
from tutor.classroom.actions.study.variants import up_to_date
from tutor.classroom.actions.tallies import recount
from tutor.classroom.marking import Scheme, scheme_of, takes_key_from_solution
from tutor.classroom.models import Attempt, Classroom, Work
from tutor.classroom.selectors.answers import present_wordings
from tutor.jobs import actions as jobs
from tutor.jobs.registry import Commit
from tutor.pages import live

_WORKS_IN_A_STEP = 30


def on_reworded(question: Question, **signal: Any) -> None:
    shared = Attempt.objects.filter(version__question=question, variant_text="")
    present = present_wordings([question])
    # A job for an earlier correction may not have reached these, and the key is no longer theirs.
    shared.filter(stale=True).exclude(version__in=present).update(stale=False)
    request(question, shared.filter(version__in=present))


def on_published(question: Question, **signal: Any) -> None:
    affected = ~Q(variant_text="")
    if takes_key_from_solution(question):
        affected |= Q(version__in=present_wordings([question]))
    request(question, Attempt.objects.filter(affected, version__question=question))


@transaction.atomic
def request(question: Question, attempts: QuerySet[Attempt]) -> None:
    if attempts.update(stale=True):
        jobs.enqueue(topics.REMARK_TASK, question.pk)
    _announce(question)


@dataclass(frozen=True)
class _Remarked:
    """`changes` are by the attempt's id, and hold only while the work's scheme is still `scheme`."""

    scheme: Scheme
    changes: dict[int, dict[str, object]]


class MarkAgain:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        stale = Attempt.objects.filter(version__question=subject_id, stale=True)
        remarked = _remark(list(_works().filter(pk__in=stale.values("work"))[:_WORKS_IN_A_STEP]))

        def commit() -> bool:
            # An edit takes this lock too, so it cannot fall between the last check and the job's end.
            question = Question.objects.select_for_update().get(pk=subject_id)
            for work in _works().select_for_update(of=["self"]).filter(pk__in=remarked):
                if scheme_of(work) == remarked[work.pk].scheme:
                    for attempt_id, changes in remarked[work.pk].changes.items():
                        stale.filter(pk=attempt_id).update(stale=False, **changes)
                    recount(work)
            _announce(question)
            return stale.exists()

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        """The attempts stay stale, and the question's results page offers to start again."""
        _announce(Question.objects.get(pk=subject_id))

    def audience(self, subject_id: int) -> str:
        return live.audience(Question.objects.values_list("notebook__owner", flat=True).get(pk=subject_id))


def _works() -> QuerySet[Work]:
    return Work.objects.select_related(
        "item__question__notebook", "item__question__solution__published__question_version"
    )


def _remark(works: Sequence[Work]) -> dict[int, _Remarked]:
    marked, remarked = cache(_marked), {}
    for work in map(up_to_date, works):
        scheme, question = scheme_of(work), work.item.question
        version = question.versions.get(number=question.version)
        numbers_now = scheme.question if work.variant else ""
        changes = {
            attempt.pk: {"version": version, **_changes(attempt, marked(scheme, attempt.text))}
            if scheme.key and attempt.variant_text == numbers_now
            else {}
            for attempt in work.attempts.filter(stale=True)
        }
        remarked[work.pk] = _Remarked(scheme, changes)
    return remarked


def _marked(scheme: Scheme, text: str) -> dict[str, object]:
    mark = scheme.mark(text)
    # It was read once and cost a try, so it cannot become unreadable: the teacher decides.
    verdict = Verdict.UNDECIDED if mark.verdict is Verdict.UNREADABLE else mark.verdict
    return {"verdict": verdict, "reason": mark.reason, "value": scheme.value_of(text)}


def _changes(attempt: Attempt, marked: dict[str, object]) -> dict[str, object]:
    is_overturned = attempt.verdict not in (Verdict.UNDECIDED, marked["verdict"])
    return marked | {"remarked": attempt.remarked or is_overturned}


def _announce(question: Question) -> None:
    for classroom in Classroom.objects.filter(assignments__items__question=question).distinct():
        topics.announce_class(classroom)
