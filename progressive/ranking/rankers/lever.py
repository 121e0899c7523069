"""LEVER (Ni and others): P(program | question) · P(correct), summed over programs with the same result.

A program's share of the samples stands for its probability, so any model and any server will do.
"""

import math
from collections import defaultdict

from progressive.ranking.contest import Contest, Ranker, log_sum


def score(contest: Contest) -> list[float]:
    candidates = contest.candidates
    total = sum(one.count for one in candidates)
    by_result: defaultdict[str | None, list[float]] = defaultdict(list)
    for one, correct in zip(candidates, contest.models.verify(contest.question, candidates), strict=True):
        by_result[one.result].append(math.log(one.count / total) + correct)
    return [log_sum(by_result[one.result]) for one in candidates]


RANKER = Ranker("lever", score, needs_verifier=True)
