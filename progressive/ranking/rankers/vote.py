"""The most common result."""

import math

from progressive.ranking.candidates import Weight, equal_weight, votes
from progressive.ranking.contest import Contest, Ranker


def voting(name: str, weight: Weight) -> Ranker:
    def score(contest: Contest) -> list[float]:
        tally = votes(contest.question, contest.candidates, weight)
        return [math.log(tally[one.result] / sum(tally.values())) for one in contest.candidates]

    return Ranker(name, score, weight)


RANKER = voting("vote", equal_weight)
