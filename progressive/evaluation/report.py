"""The figures of `progtutor evaluate` and of the scores page."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

from progressive import score
from progressive.cost import Cost
from progressive.evaluation.likeness import FormulaReport, summarise_formulas
from progressive.evaluation.outcome import Judging, Outcome

Interval = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Report:
    """Over the outcomes that are known to be right or wrong; `waiting` counts the others.

    `interval` is the 95% interval of `accuracy`, and `by_round` the accuracy after each round. `oracle`
    counts the questions where any program was right. `repaired` counts the runs that began wrong and ended
    right, and `spoilt` the reverse. `failures` counts rounds by what went wrong, the commonest first.
    """

    total: int
    correct: int
    accuracy: float
    mean_prog: float | None
    mean_vprog: float | None
    seconds: float
    judge: Judging
    interval: Interval
    prog_interval: Interval | None
    vprog_interval: Interval | None
    by_round: tuple[float, ...]
    oracle: int
    repaired: int
    spoilt: int
    r_and_h_above_1: int
    failures: dict[str, int]
    unmarked: int
    waiting: int
    programs: int
    prompt_tokens: int | None
    reply_tokens: int | None


@dataclass(frozen=True)
class Difference:
    """One set-up's accuracy less another's, on the same questions, with its 95% interval."""

    accuracy: float
    interval: Interval
    gained: int
    lost: int


def summarise(outcomes: Sequence[Outcome] | Mapping[Outcome, int]) -> Report:
    """A mapping says how often each occurred.

    Raises `ValueError` unless all were judged alike: retrying until the key matches is not accuracy.
    """
    every = list(Counter(outcomes).items())
    if len({one.judging for one, _ in every}) != 1:
        raise ValueError("A report takes outcomes of one kind of judging.")
    judging = every[0][0].judging
    known = [(one, times) for one, times in every if one.correct is not None]

    def count(holds: Callable[[Outcome], object]) -> int:
        return sum(times for one, times in known if holds(one))

    total, correct = count(lambda one: True), count(lambda one: one.correct)
    # With no judge only the failed runs have a ProG, and their mean would say nothing.
    progs = [(one.prog, n) for one, n in every if one.prog is not None and judging is not Judging.NONE]
    runs = [(one, times) for one, times in every if one.r]
    s = score.scale(_mean([(one.tries_to_run, times) for one, times in runs]) or 1)
    vprogs = [(one.vprog**s, times) for one, times in runs if one.vprog is not None]
    courses = [(one.by_round, times) for one, times in known if one.by_round]
    failures: Counter[str] = Counter()
    for one, times in every:
        for kind in one.failures:
            failures[kind] += times
    cost = Cost.of(_multiplied(one.cost, times) for one, times in every)
    return Report(
        total=total,
        correct=correct,
        accuracy=correct / total if total else 0.0,
        mean_prog=_mean(progs),
        mean_vprog=_mean(vprogs),
        seconds=cost.seconds,
        judge=judging,
        interval=wilson_interval(correct, total),
        prog_interval=_mean_interval(progs),
        vprog_interval=_mean_interval(vprogs),
        by_round=tuple(
            sum(times for course, times in courses if course[: number + 1][-1]) / total
            for number in range(max((len(course) for course, _ in courses), default=0))
        ),
        oracle=count(lambda one: one.any_right),
        repaired=sum(times for course, times in courses if course[-1] and not course[0]),
        spoilt=sum(times for course, times in courses if course[0] and not course[-1]),
        r_and_h_above_1=sum(times for one, times in every if one.r > 1 and one.h > 1),
        failures=dict(failures.most_common()),
        unmarked=count(lambda one: one.unmarked),
        waiting=sum(times for _, times in every) - total,
        programs=sum(one.programs * times for one, times in every),
        prompt_tokens=cost.prompt_tokens,
        reply_tokens=cost.reply_tokens,
    )


def formula_report(outcomes: Iterable[Outcome]) -> FormulaReport | None:
    results = [(one.likeness, bool(one.correct)) for one in outcomes if one.likeness]
    return summarise_formulas(results) if results else None


def difference(outcomes: Sequence[Outcome], baseline: Sequence[Outcome]) -> Difference:
    """The two list the same questions in the same order. The interval is Agresti and Min's, for pairs."""
    pairs = [(bool(one.correct), bool(other.correct)) for one, other in zip(outcomes, baseline, strict=True)]
    gained, lost, padded = pairs.count((True, False)), pairs.count((False, True)), len(pairs) + 2
    centre = (gained - lost) / padded
    half = _Z * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / padded) / padded
    interval = (max(-1.0, centre - half), min(1.0, centre + half))
    return Difference((gained - lost) / max(1, len(pairs)), interval, gained, lost)


def wilson_interval(correct: int, total: int) -> Interval:
    if not total:
        return (0.0, 1.0)
    centre = (correct + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(correct * (total - correct) / total + _Z**2 / 4) / (total + _Z**2)
    return (centre - half if correct else 0.0, centre + half if correct < total else 1.0)


def _multiplied(cost: Cost, times: int) -> Cost:
    read, written = cost.prompt_tokens, cost.reply_tokens
    return Cost(read and read * times, written and written * times, cost.seconds * times)


def _mean(scores: Sequence[tuple[float, float]]) -> float | None:
    """Each score comes with its weight."""
    return fmean([value for value, _ in scores], [weight for _, weight in scores]) if scores else None


def _mean_interval(scores: Sequence[tuple[float, float]]) -> Interval | None:
    """Agresti and Coull's: about two scores of 0 and two of 1 are added, so a few equal ones prove little."""
    mean = _mean(scores)
    if mean is None:
        return None
    padded = [*scores, (0.0, _Z**2 / 2), (1.0, _Z**2 / 2)]
    size = sum(weight for _, weight in padded)
    centre = sum(value * weight for value, weight in padded) / size
    half = _Z * math.sqrt(sum(weight * (value - centre) ** 2 for value, weight in padded)) / size
    return (max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))
