"""Results that the database has counted, ready for `progressive.evaluation.report`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import Report, summarise
from tutor.scores.models import Pattern

_METERED = Q(prompt_tokens__isnull=False, reply_tokens__isnull=False)
_COSTS = {
    "time": Sum("seconds"),
    "metered": Count("pk", filter=_METERED),
    "read": Sum("prompt_tokens", filter=_METERED, default=0),
    "written": Sum("reply_tokens", filter=_METERED, default=0),
}


@dataclass
class Tally:
    """`counts` are by pattern, whose id is far quicker to hash than its outcome.

    `metered` counts the results whose tokens are known.
    """

    patterns: Mapping[int, Pattern] = field(default_factory=dict)
    counts: Counter[int] = field(default_factory=Counter)
    seconds: float = 0.0
    metered: int = 0
    read: int = 0
    written: int = 0

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> "Tally":
        """Of tallies that were read together."""
        whole = cls()
        for part in parts:
            whole.patterns = part.patterns
            whole.counts.update(part.counts)
            whole.spend(part.seconds, part.metered, part.read, part.written)
        return whole

    def spend(self, seconds: float, metered: int, read: int, written: int) -> None:
        self.seconds += seconds
        self.metered += metered
        self.read += read
        self.written += written

    @property
    def count(self) -> int:
        return self.counts.total()

    @cached_property
    def report(self) -> Report:
        outcomes: Counter[Outcome] = Counter()
        for pattern, times in self.counts.items():
            outcomes[self.patterns[pattern].record] += times
        return summarise(outcomes)

    @property
    def mean_seconds(self) -> float:
        return self.seconds / self.count

    @property
    def mean_read(self) -> float | None:
        return self.read / self.metered if self.metered else None

    @property
    def mean_written(self) -> float | None:
        return self.written / self.metered if self.metered else None


def tallies(results: QuerySet[Any], *by: Any, costs: bool = False) -> dict[tuple[Any, ...], Tally]:
    """One for each combination of the values `by`, in two queries."""
    sums = _COSTS if costs else {}
    rows = list(results.values_list(*by, "pattern").annotate(times=Count("*"), **sums).order_by())
    patterns = Pattern.objects.in_bulk({row[len(by)] for row in rows})
    found: dict[tuple[Any, ...], Tally] = defaultdict(lambda: Tally(patterns))
    for row in rows:
        tally, (pattern, times, *spent) = found[row[: len(by)]], row[len(by) :]
        tally.counts[pattern] = times
        if spent:
            tally.spend(*spent)
    return dict(found)


def regrouped(parts: Iterable[tuple[Any, Tally]]) -> dict[Any, Tally]:
    """Adds up those that have the same key."""
    groups = defaultdict(list)
    for key, tally in parts:
        groups[key].append(tally)
    return {key: Tally.of(group) for key, group in groups.items()}
