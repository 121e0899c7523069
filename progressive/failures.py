"""Which rounds of a run belong in the failure queue."""

from progressive.loop import Round, State, Status
from progressive.program.execution import ErrorKind

REJECTED = "rejected"
REVISED = "revised"


def failed_rounds(state: State) -> list[Round]:
    """Each round that a later one corrected or that a teacher edited, and the last round of a failed run."""
    ending = state.rounds[-1] if state.status is Status.FAILED else None
    return [
        round
        for round in state.rounds
        if round is ending
        or (round.judgment and round.judgment.edit)
        or (correction(state, round) and failure_kind(round) != ErrorKind.CUT_OFF)
    ]


def correction(state: State, round: Round) -> Round | None:
    """The later round that was accepted; else, for an error, one that ran and is not known to be wrong."""
    later = state.rounds[round.number :]
    accepted = (other for other in later if other.judgment and other.judgment.accepted)
    if round.revised:
        # The model's own word does not show that its first program was wrong.
        return next((other for other in accepted if other.answer != round.answer), None)
    repaired = (
        other for other in later if round.faulty and other.ran and not (other.faulty or other.rejected)
    )
    return next(accepted, None) or next(repaired, None)


def failure_kind(round: Round) -> str:
    """An `ErrorKind`, a `FindingKind`, `revised` or `rejected`."""
    if round.execution and round.execution.error:
        return round.execution.error.kind.value
    if round.failed_checks:
        return round.failed_checks[0].kind.value
    return REVISED if round.revised else REJECTED
