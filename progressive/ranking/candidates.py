"""The programs of one round, and how far they agree. These records are stored with the round."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from progressive.program.execution import Execution, Value


@dataclass(frozen=True)
class Candidate:
    """A program that was written `count` times.

    `answer` is rounded as the question asks. `score` is a logarithm, and None where the ranker gave none.
    """

    program: str
    execution: Execution
    answer: Value | None = None
    count: int = 1
    score: float | None = None

    @property
    def result(self) -> str | None:
        return self.answer.text if self.answer else None

    @property
    def sound(self) -> bool:
        """Whether it ran and failed no check."""
        return self.answer is not None and not any(f.goes_to_model for f in self.execution.findings)


# What a program's vote on a question counts for: above 0, and at most 1.
Weight = Callable[[str, Candidate], float]


@dataclass(frozen=True)
class Agreement:
    """`count` of `total` programs give `result`."""

    count: int
    total: int
    result: str | None

    @property
    def share(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        if self.result is None:
            return f"The chosen program of {self.total} did not run"
        return f"{self.count} of {self.total} programs {'gives' if self.count == 1 else 'give'} {self.result}"


@dataclass(frozen=True)
class Ranking:
    """`candidates` are in the order of writing. `notice` names a model that stood in to score them."""

    candidates: tuple[Candidate, ...]
    chosen: int
    notice: str = ""

    @property
    def winner(self) -> Candidate:
        return self.candidates[self.chosen]

    @property
    def others(self) -> tuple[Candidate, ...]:
        return self.candidates[: self.chosen] + self.candidates[self.chosen + 1 :]

    @property
    def agreement(self) -> Agreement:
        result = self.winner.result
        count = sum(one.count for one in self.candidates if one.result == result) if result else 0
        return Agreement(count, sum(one.count for one in self.candidates), result)

    @property
    def outvoted(self) -> bool:
        """Whether more programs give another result than the chosen one."""
        tally = votes("", (one for one in self.candidates if one.answer), equal_weight)
        return max(tally.values(), default=0) > self.agreement.count


def same_text(program: str) -> str:
    """Two programs are duplicates if this is equal for both."""
    return "\n".join(line.strip() for line in program.split("\n") if line.strip())


def contenders(candidates: Sequence[Candidate]) -> list[int]:
    """Which may win: those that ran and failed no check, or else those that ran."""
    sound = [index for index, one in enumerate(candidates) if one.sound]
    return sound or [index for index, one in enumerate(candidates) if one.answer]


def equal_weight(question: str, candidate: Candidate) -> float:
    return 1.0


def votes(question: str, candidates: Iterable[Candidate], weight: Weight) -> dict[str | None, float]:
    """In the order in which the results first appear."""
    tally: dict[str | None, float] = {}
    for one in candidates:
        tally[one.result] = tally.get(one.result, 0) + one.count * weight(question, one)
    return tally


def samples_to_settle(tally: Sequence[float], left: int) -> int:
    """The fewest of the `left` samples that could settle the vote. 0 once none of them can change it."""
    lead = max(tally, default=0)
    leader = tally.index(lead) if tally else 0

    def settles(count: int) -> bool:
        # A tie goes to the result that came first, so an earlier rival needs only to draw level.
        margin = lead + count - (left - count)
        return all(margin > rival for rival in tally[:leader]) and margin >= max([0, *tally[leader + 1 :]])

    return next(filter(settles, range(left)), left)
