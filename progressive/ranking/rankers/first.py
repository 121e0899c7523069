"""The first program, whether or not it ran."""

from progressive.ranking.contest import Ranker

RANKER = Ranker("first")
