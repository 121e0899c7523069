from dataclasses import dataclass
from typing import Self

from progressive import score
from progressive.loop import State


@dataclass(frozen=True)
class RunResult:
    """Where a run ended. `program` is the last one that ran, or else the last one written."""

    status: str
    answer: str | None
    program: str | None
    r: int
    h: int
    prog: float | None
    vprog: float | None

    @classmethod
    def of(cls, state: State) -> Self:
        round = state.standing or (state.rounds[-1] if state.rounds else None)
        return cls(
            status=state.status.value,
            answer=round.answer.text if round and round.answer else None,
            program=round.program if round and round.program else None,
            r=state.r,
            h=state.h,
            prog=score.prog(state),
            vprog=score.vprog(state),
        )
