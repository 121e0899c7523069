from django.db.models import QuerySet

from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.workspace.selectors import runs


def all_failures() -> QuerySet[Failure]:
    """For commands, which have the whole data folder anyway. Those of deleted questions are left out."""
    found = Failure.objects.filter(
        round__run__question__deleted=None, round__run__question__notebook__deleted=None
    )
    return found.select_related("round__run__version").prefetch_related("round__run__rounds")


def failures(user: User) -> QuerySet[Failure]:
    return all_failures().filter(round__run__in=runs(user))
