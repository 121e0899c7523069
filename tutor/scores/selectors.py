"""Reads for the scores page. Each takes the user, and counts only what that user may see."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Case, Count, QuerySet, When, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook, Tag
from progressive.evaluation.outcome import Judging
from progressive.loop import Status
from tutor.accounts.models import User
from tutor.scores import counting
from tutor.scores.models import RunScore
from tutor.workspace.models import Run
from tutor.workspace.selectors import runs


@dataclass(frozen=True)
class Filters:
    model: str = ""
    notebook: Notebook | None = None
    topic: str = ""
    setup: str = ""
    days: int | None = None


@dataclass(frozen=True)
class Census:
    """How many runs each kind of judge has, and how many are left out because their key was changed."""

    counted: Counter[Judging]
    left_out: Counter[Judging]


def scores(user: User, filters: Filters) -> QuerySet[RunScore]:
    found = RunScore.objects.filter(question__notebook__in=notebooks.notebooks(user), question__deleted=None)
    wanted = {
        "model": filters.model,
        "setup": filters.setup,
        "question__notebook": filters.notebook,
        "question__in": filters.topic and Tag.objects.filter(name=filters.topic).values("question"),
        "day__gt": filters.days and timezone.now().date() - timedelta(days=filters.days),
    }
    found = found.filter(**{lookup: value for lookup, value in wanted.items() if value not in ("", None)})
    return found.exclude(pk__in=_further_copies(found))


def _further_copies(found: QuerySet[RunScore]) -> QuerySet[RunScore]:
    """A run counts once: as the first of its copies that is judged, or else as the first."""
    waits = Case(When(run__status=Status.UNJUDGED, then=1), default=0)
    place = Window(RowNumber(), partition_by="run__first_copy", order_by=[waits, "pk"])
    copies = found.filter(run__in=Run.objects.filter(first_copy__gt=0))
    return copies.alias(place=place).filter(place__gt=1)


def counted(user: User, filters: Filters, judging: Judging) -> QuerySet[RunScore]:
    return scores(user, filters).filter(judging=judging, key_changed=False)


def census(user: User, filters: Filters) -> Census:
    found = Census(Counter(), Counter())
    for judging, changed, count in (
        scores(user, filters).values_list("judging", "key_changed").annotate(Count("pk"))
    ):
        (found.left_out if changed else found.counted)[Judging(judging)] = count
    return found


def models_and_setups(user: User) -> tuple[list[str], list[str]]:
    pairs = list(scores(user, Filters()).values_list("model", "setup").distinct())
    return sorted({model for model, _ in pairs} - {""}), sorted({setup for _, setup in pairs})


def topic_names(user: User) -> list[str]:
    tags = Tag.objects.filter(question__in=notebooks.questions(user))
    return list(tags.values_list("name", flat=True).distinct())


def uncounted(user: User) -> dict[int, int]:
    """The number of runs that have no row yet, by notebook. Those from an archive come without one."""
    return dict(counting.uncounted(runs(user)).values_list("question__notebook").annotate(Count("pk")))
