"""Coder-Reviewer (Zhang and others): P(program | question) · P(question | program)."""

from progressive.ranking.contest import Contest, Ranker


def score(contest: Contest) -> list[float]:
    return [
        coder + contest.models.likelihoods(contest.target.describing(one.program), [contest.question])[0]
        for one, coder in zip(contest.candidates, contest.likelihoods(), strict=True)
    ]


RANKER = Ranker("reviewer", score, needs_scorer=True)
