from progressive.failures import failed_rounds, failure_kind
from progressive.loop import State
from tutor.finetuning.models import Failure
from tutor.workspace.models import Run


def queue_failures(run: Run, state: State) -> None:
    """Safe to call after every change to the run: a round enters the queue once."""
    for round in failed_rounds(state):
        stored = run.rounds.get(number=round.number)
        Failure.objects.get_or_create(round=stored, defaults={"kind": failure_kind(round)})
