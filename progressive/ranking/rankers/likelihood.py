"""P(program | question)."""

from progressive.ranking.contest import Contest, Ranker

RANKER = Ranker("likelihood", Contest.likelihoods, needs_scorer=True)
