"""A vote in which each doubt about a program halves its weight.

A doubt is never a veto, since 2.5 can be the right answer to "How many hours?".
"""

import re

from progressive.program.execution import FindingKind
from progressive.ranking.candidates import Candidate
from progressive.ranking.rankers.vote import voting

_ASKS_AN_AMOUNT = re.compile(r"\bhow (?:many|much|long|far|old|tall|high|wide|deep|fast|heavy)\b", re.I)
_HAS_NEGATIVES = re.compile(r"(?<![\w)])[-−][$£€]?\d|\b(?:below|minus|negative|overdra)", re.I)
_EXPECTS_PARTS = re.compile(r"\d ?/ ?\d|frac|[¼-¾⅐-⅞]|decimal|significant|nearest", re.I)
_HAS_DECIMALS = re.compile(r"\.\d")


def weight(question: str, candidate: Candidate) -> float:
    execution = candidate.execution
    doubts = [any(finding.kind is FindingKind.UNUSED_GIVEN for finding in execution.findings)]
    result = candidate.answer.rational if candidate.answer else None
    if result is not None and _ASKS_AN_AMOUNT.search(question):
        if not _HAS_NEGATIVES.search(question):
            doubts += [result <= 0, execution.goes_below_zero]
        if not _EXPECTS_PARTS.search(question):
            doubts += [result % 1 != 0 and not _HAS_DECIMALS.search(question), result * 100 % 1 != 0]
    return 0.5 ** sum(doubts)


RANKER = voting("weighted", weight)
