from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from notebooks_app.models import Question
from progressive.failures import failed_rounds, failure_kind
from progressive.loop import State
from tutor.finetuning.models import Failure
from tutor.workspace import topics
from tutor.workspace.models import Round, Run


def queue_failures(run: Run, state: State) -> None:
    """Safe to call after every change to the run: a round enters the queue once."""
    for round in failed_rounds(state):
        queue_failure(run.rounds.get(number=round.number))


def queue_failure(round: Round) -> None:
    Failure.objects.get_or_create(round=round, defaults={"kind": failure_kind(round.record)})


@transaction.atomic
def set_dismissed(failure_ids: Collection[int], *, dismissed: bool) -> None:
    """A dismissed failure gives no examples, and so nor do its copies. Nothing of it is deleted."""
    same = Failure.objects.filter(
        pk__in=failure_ids,
        round__run__first_copy=OuterRef("round__run__first_copy"),
        round__created=OuterRef("round__created"),
    )
    copies = Failure.objects.filter(Exists(same), round__run__first_copy__isnull=False)
    chosen = Failure.objects.filter(Q(pk__in=failure_ids) | Q(pk__in=copies))
    chosen.filter(dismissed__isnull=dismissed).update(dismissed=timezone.now() if dismissed else None)
    for question in Question.objects.filter(pk__in=chosen.values("round__run__question")):
        topics.announce_question(question)
