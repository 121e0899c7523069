"""The figures of `progtutor evaluate` and of the scores page."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

from progressive import score
from progressive.cost import Cost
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


def reports_by_judging(outcomes: Iterable[Outcome]) -> list[Report]:
    outcomes = list(outcomes)
    groups = ([one for one in outcomes if one.judging is judging] for judging in Judging)
    return [summarise(group) for group in groups if group]


def summarise(outcomes: Sequence[Outcome]) -> Report:
    """Raises `ValueError` unless all were judged alike: retrying until the key matches is not accuracy."""
    if len({outcome.judging for outcome in outcomes}) != 1:
        raise ValueError("A report takes outcomes of one kind of judging.")
    judging = outcomes[0].judging
    known = [outcome for outcome in outcomes if outcome.correct is not None]
    correct = sum(bool(outcome.correct) for outcome in known)
    # With no judge only the failed runs have a ProG, and their mean would say nothing.
    progs = [one.prog for one in outcomes if one.prog is not None and judging is not Judging.NONE]
    courses = [outcome.by_round for outcome in known if outcome.by_round]
    cost = Cost.of(outcome.cost for outcome in outcomes)
    return Report(
        total=len(known),
        correct=correct,
        accuracy=correct / len(known) if known else 0.0,
        mean_prog=fmean(progs) if progs else None,
        mean_vprog=score.rescaled_mean([(one.vprog, one.tries_to_run) for one in outcomes if one.r]),
        seconds=cost.seconds,
        judge=judging,
        interval=wilson_interval(correct, len(known)),
        prog_interval=_mean_interval(progs),
        by_round=tuple(
            sum(course[: number + 1][-1] for course in courses) / len(known)
            for number in range(max(map(len, courses), default=0))
        ),
        oracle=sum(outcome.any_right for outcome in known),
        repaired=sum(course[-1] and not course[0] for course in courses),
        spoilt=sum(course[0] and not course[-1] for course in courses),
        r_and_h_above_1=sum(outcome.r > 1 and outcome.h > 1 for outcome in outcomes),
        failures=dict(Counter(kind for outcome in outcomes for kind in outcome.failures).most_common()),
        unmarked=sum(outcome.unmarked for outcome in known),
        waiting=len(outcomes) - len(known),
        programs=sum(outcome.programs for outcome in outcomes),
        prompt_tokens=cost.prompt_tokens,
        reply_tokens=cost.reply_tokens,
    )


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


def _mean_interval(scores: Sequence[float]) -> Interval | None:
    if len(scores) < 2:
        return None
    half = _Z * stdev(scores) / math.sqrt(len(scores))
    return (max(0.0, fmean(scores) - half), min(1.0, fmean(scores) + half))
