"""One module for each ranker. To add one, write its module and list it here."""

from progressive.ranking.rankers import first, lever, likelihood, reviewer, rsa, vote, weighted

RANKERS = {
    ranker.name: ranker
    for ranker in (
        first.RANKER,
        likelihood.RANKER,
        vote.RANKER,
        weighted.RANKER,
        reviewer.RANKER,
        rsa.RANKER,
        lever.RANKER,
    )
}
