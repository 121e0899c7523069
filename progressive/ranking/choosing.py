"""Gathers a round's candidates and has a ranker choose."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from progressive.ranking.candidates import (
    Candidate,
    Ranking,
    contenders,
    equal_weight,
    same_text,
    samples_to_settle,
    votes,
)
from progressive.ranking.contest import Contest, Ranker


def with_programs(
    candidates: Sequence[Candidate], programs: Iterable[str], run: Callable[[str], Candidate]
) -> tuple[Candidate, ...]:
    """A duplicate is counted, and not run again."""
    known = {same_text(one.program): one for one in candidates}
    for program in programs:
        old = known.get(text := same_text(program))
        known[text] = replace(old, count=old.count + 1) if old else run(program)
    return tuple(known.values())


def samples_wanted(ranker: Ranker, question: str, candidates: Sequence[Candidate], most: int) -> int:
    """How many more to draw before looking again."""
    left = most - sum(one.count for one in candidates)
    if ranker.weight is None:
        return left
    tally = votes(question, (one for one in candidates if one.sound), ranker.weight)
    return samples_to_settle(list(tally.values()), left)


def agree_without_doubt(ranker: Ranker, question: str, candidates: Sequence[Candidate]) -> bool:
    weight = ranker.weight or equal_weight
    is_sound = all(one.sound and weight(question, one) == 1 for one in candidates)
    return is_sound and len({one.result for one in candidates}) == 1


def choose(ranker: Ranker, contest: Contest) -> Ranking:
    candidates = list(contest.candidates)
    indexes = contenders(candidates)
    if ranker.score is None or not indexes:
        return Ranking(contest.candidates, 0)
    running = tuple(candidates[index] for index in indexes)
    if len({one.result for one in running}) == 1:
        # No score could change the result, and scoring is slow.
        return Ranking(contest.candidates, indexes[0])
    scores = dict(zip(indexes, ranker.score(replace(contest, candidates=running)), strict=True))
    for index, score in scores.items():
        candidates[index] = replace(candidates[index], score=score)
    return Ranking(tuple(candidates), max(scores, key=scores.__getitem__))
