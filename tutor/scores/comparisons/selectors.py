"""Reads for Compare. A comparison is seen by all who work in its notebook."""

from dataclasses import dataclass

from django.db.models import Avg, BooleanField, Count, ExpressionWrapper, Prefetch, Q, QuerySet

from notebooks_app import selectors as notebooks
from notebooks_app.models import Question
from tutor.accounts.models import User
from tutor.jobs import estimates
from tutor.scores.keys import key_changed
from tutor.scores.models import ComparedQuestion, Comparison, Trial


@dataclass(frozen=True)
class Progress:
    """`sharing` says that other comparisons take turns with this one, which the time left leaves out."""

    seconds_left: float | None
    sharing: bool

    @property
    def time_left(self) -> str:
        return estimates.time_left(self.seconds_left)


def comparisons(user: User) -> QuerySet[Comparison]:
    return Comparison.objects.filter(notebook__in=notebooks.notebooks(user)).select_related("notebook")


def comparable(user: User) -> QuerySet[Question]:
    return notebooks.questions(user).filter(by_hand=False).exclude(key="")


def progress(comparison: Comparison) -> Progress:
    """Each set-up goes by its own pace, so there is no estimate until each has had a trial."""
    trials = Trial.objects.filter(question__comparison=comparison)
    paces = dict(trials.values_list("setup").annotate(Avg("seconds")).order_by())
    finished, turn = divmod(comparison.done, len(comparison.setups) or 1)
    left = sum(pace * (comparison.size - finished - (setup < turn)) for setup, pace in paces.items())
    others = Comparison.objects.filter(status=Comparison.Status.RUNNING).exclude(pk=comparison.pk)
    return Progress(left if finished and paces else None, others.exists())


def finished(comparison: Comparison) -> QuerySet[ComparedQuestion]:
    """The questions that every set-up has answered."""
    return comparison.questions.filter(number__lte=comparison.done // (len(comparison.setups) or 1))


def counted_trials(comparison: Comparison) -> QuerySet[Trial]:
    return Trial.objects.filter(question__in=finished(comparison).exclude(key_changed("version")))


def with_trials(questions: QuerySet[ComparedQuestion]) -> QuerySet[ComparedQuestion]:
    """Adds `key_changed` too."""
    changed = ExpressionWrapper(key_changed("version"), output_field=BooleanField())
    return (
        questions.annotate(key_changed=changed)
        .select_related("version__question")
        .prefetch_related(Prefetch("trials", Trial.objects.select_related("pattern")))
    )


def differing(comparison: Comparison) -> QuerySet[ComparedQuestion]:
    """Those that one set-up got right and another did not."""
    right = Count("trials", filter=Q(trials__pattern__outcome__correct=True))
    counted = finished(comparison).annotate(right=right)
    return counted.filter(right__gt=0, right__lt=len(comparison.setups)).order_by("number")
