"""ProG and vProG. `docs/methods.md` gives the definitions and our two readings of them."""

import math

from progressive.loop import State, Status

_RESCALE_ABOVE_MEAN_R = 5


def prog(state: State) -> float | None:
    """None until the run is accepted or has failed."""
    if state.status is Status.SOLVED:
        return math.exp(-(state.r + state.h - 2))
    return 0.0 if state.status is Status.FAILED else None


def vprog(state: State, s: float = 1.0) -> float | None:
    """None while no program has run and one still might."""
    if r := _r_at_first_success(state):
        return math.exp(-s * (r - 1))
    return 0.0 if state.status is Status.FAILED else None


def scale(mean_r: float) -> float:
    """The s of a report over many runs."""
    return min(1.0, _RESCALE_ABOVE_MEAN_R / mean_r)


def tries_to_run(state: State) -> int:
    return _r_at_first_success(state) or state.r


def _r_at_first_success(state: State) -> int | None:
    # Every round before the first that ran was an error, so its number is its r.
    return next((round.number for round in state.rounds if round.ran), None)
