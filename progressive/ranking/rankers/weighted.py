"""A vote in which each doubt about a program halves its weight. A doubt is never a veto."""

import re
from dataclasses import replace
from fractions import Fraction

from progressive.program.execution import FindingKind
from progressive.ranking.candidates import Candidate
from progressive.ranking.rankers.vote import voting

_MEASURED = (
    r"(?:second|minute|hour|day|week|month|year|inche|yard|mile|ounce|pound|ton|tonne|cup|pint|gallon|dollar|euro"
    r"|degree|time|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er)))s|feet|square|cubic|[kcm]?m|[km]?g|ml"
)
_ASKS_AN_AMOUNT = re.compile(r"\bhow (?:many|much|long|far|old|tall|high|wide|deep|fast|heavy)\b", re.I)
_ASKS_A_COUNT = re.compile(rf"\bhow (?:old|many(?! (?:\w+ )?(?:{_MEASURED})\b))\b", re.I)
_HAS_NEGATIVES = re.compile(
    r"(?<![\w)])[-−–][$£€]?\d|\b(?:below (?:zero|sea|freezing|ground)|minus|negative|overdra|temperature)",
    re.I,
)
_EXPECTS_PARTS = re.compile(r"fraction|decimal|significant|nearest|average|\bmean\b|expect", re.I)


def weight(question: str, candidate: Candidate) -> float:
    execution = candidate.execution
    doubts = [any(finding.kind is FindingKind.UNUSED_GIVEN for finding in execution.findings)]
    result = candidate.answer.rational if candidate.answer else None
    if result is not None and _ASKS_AN_AMOUNT.search(question):
        doubts.append(_splits_what_is_whole(question, result))
        if not _HAS_NEGATIVES.search(question):
            doubts += [result <= 0, execution.goes_below_zero]
    return 0.5 ** sum(doubts)


def _splits_what_is_whole(question: str, result: Fraction) -> bool:
    """Part of a thing that is counted, or of a penny."""
    if _EXPECTS_PARTS.search(question):
        return False
    if _ASKS_A_COUNT.search(question):
        return result.denominator > 1
    return (100 * result).denominator > 1 and bool(re.search(r"[$£€]\d.*\bhow much\b", question, re.I | re.S))


RANKER = replace(voting("weighted", weight), cross_checks=True)
