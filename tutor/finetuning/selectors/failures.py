from django.db.models import F, QuerySet

from progressive.failures import REJECTED
from progressive.loop import Judge
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.workspace.selectors import runs


def all_failures() -> QuerySet[Failure]:
    """For commands, which have the whole data folder anyway."""
    # A rejection by a key that has since been changed says nothing about the model.
    by_key = Failure.objects.filter(kind=REJECTED, round__judgment__judge=Judge.KEY)
    outdated = by_key.exclude(round__run__version__key=F("round__run__question__key"))
    found = Failure.objects.filter(
        round__run__question__deleted=None, round__run__question__notebook__deleted=None
    )
    return (
        found.exclude(pk__in=outdated)
        .select_related("round__run__version")
        .prefetch_related("round__run__rounds", "round__edits__rounds")
    )


def failures(user: User) -> QuerySet[Failure]:
    return all_failures().filter(round__run__in=runs(user))
