"""Rational speech acts (Schuster, Ansar, Agarwal and Demberg): the program that best explains the wording."""

from progressive.ranking.contest import Contest, Ranker, normalised


def score(contest: Contest) -> list[float]:
    target = contest.target
    sampled = [contest.models.describe(target.describing(one.program)) for one in contest.candidates]
    descriptions = dict.fromkeys([contest.question, *filter(None, sampled)])
    # L0: a row for each description, the real question first, normalised over programs.
    codes = [target.as_code(one.program) for one in contest.candidates]
    literal = [normalised(contest.models.likelihoods(target.coding(words), codes)) for words in descriptions]
    # S1: each program's column, normalised over descriptions. L1: the question's row of that, over programs.
    return normalised([normalised(column)[0] for column in zip(*literal, strict=True)])


RANKER = Ranker("rsa", score, needs_scorer=True)
