"""The most common result."""

import math

from progressive.ranking.candidates import votes
from progressive.ranking.contest import Contest, Ranker


def score(contest: Contest) -> list[float]:
    tally = votes(contest.candidates)
    return [math.log(tally[one.result] / tally.total()) for one in contest.candidates]


RANKER = Ranker("vote", score, stops_early=True)
