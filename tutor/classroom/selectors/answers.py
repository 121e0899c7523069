"""The answers that a class gave. These narrow items that the caller has selected for its teacher."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from notebooks_app.models import Question, QuestionVersion
from progressive.marking import Verdict
from tutor.classroom.models import AssignedQuestion, Attempt


@dataclass(frozen=True)
class WrongAnswer:
    """`forms` are the ways in which it was typed, the commonest first."""

    value: str
    forms: list[str]
    students: int


def marked(verdict: Verdict) -> Q:
    return Q(override=verdict) | Q(override="", verdict=verdict)


def present_wordings(questions: Sequence[Question]) -> list[int]:
    """The ids of the versions that ask what their question now asks, whatever their keys."""
    asked = {question.pk: (question.text.split(), question.figures, question.sheet) for question in questions}
    versions = QuestionVersion.objects.filter(question__in=asked).values_list(
        "pk", "question", "text", "figures", "sheet"
    )
    return [pk for pk, question, text, *shown in versions if (text.split(), *shown) == asked[question]]


def wrong_attempts(items: Sequence[AssignedQuestion]) -> QuerySet[Attempt]:
    """Of present students, to the present wording, and with the numbers that all share."""
    return Attempt.objects.filter(
        marked(Verdict.INCORRECT),
        work__item__in=items,
        variant_text="",
        version__in=present_wordings([item.question for item in items]),
        work__student__memberships__classroom=F("work__item__assignment__classroom"),
        work__student__memberships__removed=None,
    )


def wrong_answers(items: Sequence[AssignedQuestion]) -> dict[int, list[WrongAnswer]]:
    """By the item's id, the commonest first. A student counts once for each value."""
    forms: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    students: dict[tuple[int, str], set[int]] = defaultdict(set)
    for item, value, text, student in wrong_attempts(items).values_list(
        "work__item", "value", "text", "work__student"
    ):
        forms[item, value][text] += 1
        students[item, value].add(student)
    found: dict[int, list[WrongAnswer]] = {item.pk: [] for item in items}
    for (item, value), who in sorted(students.items(), key=lambda pair: -len(pair[1])):
        found[item].append(
            WrongAnswer(value, [text for text, _count in forms[item, value].most_common()], len(who))
        )
    return found


def exceptions(item: AssignedQuestion) -> dict[str, int]:
    """How many of its attempts were not marked against the present key, for each reason."""
    shared, present = Q(variant_text=""), Q(version__in=present_wordings([item.question]))
    return Attempt.objects.filter(work__item=item).aggregate(
        unmarked=Count("pk", filter=Q(stale=True)),
        earlier_wording=Count("pk", filter=shared & ~present & Q(stale=False)),
        own_numbers=Count("pk", filter=~shared),
    )


def replaced_numbers(item: AssignedQuestion) -> list[Attempt]:
    """One attempt from each student who answered numbers that a corrected solution no longer gives them."""
    attempts = Attempt.objects.filter(work__item=item, work__practice=0, override="").exclude(variant_text="")
    found = {
        attempt.work_id: attempt
        for attempt in attempts.select_related("work__student")
        if attempt.variant_text != (attempt.work.variant or {}).get("text")
    }
    return list(found.values())
