"""Which of a text's equals signs claim something, and which of those claims are false."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from progressive.calculations.chains import Chain, Link, find_chains
from progressive.calculations.expressions import Expression, Reading, Undecided, close, parse, value_of
from progressive.calculations.idioms import is_claim
from progressive.calculations.tokens import Sort, Token
from progressive.calculations.truth import Judged, differences, judge

_REACH = 200  # characters of context on each side
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n")
_ROUNDING = re.compile(
    r"\bround|\bnearest|\bapprox|\bestimat|\b[ds]\.? ?[pf]\b|\bdecimal place|\bsignificant", re.I
)
_HAS_REST = re.compile(
    r" (?:full|whole|complete)\b| and \(?\d+/|.{0,40}\b(?:with \d+.{0,20} left|left over|remainder)"
)
_OTHER_ARITHMETIC = re.compile(r"\bbinary\b|\bin base \w|\bmod(?:ulo)?\b", re.I)
_REWRITES = re.compile(
    r"expand|expans|simplif|factori[sz]|\bfactors? to|identity|multipl\w+ out|like terms", re.I
)
_SOLVES = re.compile(r"solv|solution|equation|\b(?:if|when|where|suppose|let|set|find)\b|\b[a-z] ?= ", re.I)
_DENIED_BEFORE = re.compile(
    r"(?:(?<!why )\bnot|n['’]t|never|instead of|rather than|(?:not true|false|wrong|incorrect|mistake|error)"
    r"(?: is| was)?(?: to| in)? (?:that|say(?:ing)?|writ(?:e|ing)|think(?:ing)?)|whether|(?:check|see) if)"
    r"(?: (?:say|write|think|that|mean))*[\s\"“'$*:(\\]*$",
    re.I,
)
_DENIED_AFTER = re.compile(
    r"[^\d.!?=]{0,25}?(?:[.,;:—–-][\s\"”]*(?:which|that|this|but that|but this|it))?\s?"
    r"(?:(?:\bis|\bwas|['’]s|would be|looks) (?:wrong|incorrect|false|untrue|an? (?:\w+ )?(?:mistake"
    r"|error|slip)"
    r"|not (?:quite )?(?:right|correct|true)|where\b[^.]{0,30}(?:wrong|slip|mistake|error))"
    r"|(?:isn|wasn|can)['’]t (?:be |quite )?(?:right"
    r"|correct|true)"
    r"|has an? (?:mistake|error|slip)|✗|❌|\((?:wrong|incorrect)\)|no es correct|es incorrect|est fau"
    r"|ist falsch)",
    re.I,
)
_QUOTED = re.compile(
    r"\b(?:you(?:['’]ve| have)? (?:wrote|written|said|say|got|put|had|calculated|found|worked out)"
    r"|your (?:\w+ )?(?:line|step|working|calculation)|line \d+|escribiste|tu as écrit|du hast)\b",
    re.I,
)
_DOUBTED = re.compile(
    r"\b(?:but|however|wrong|incorrect|mistake|error|slip|check|again|not (?:quite|right|correct)|sure|should"
    r"|pero|revisa|mais|vérifie|aber)\b|n['’]t (?:right|correct|quite)",
    re.I,
)
_ASKS = re.compile(
    r"^\W*(?:(?:so|but|and),? )?(?:is|does|are you sure|do you think|can|could|would)\b"
    r"(?: (?:it|this|that|true|right|correct|really|your \w+))*\W*$",
    re.I,
)
_ENDS_QUOTATION = re.compile(r"=|\b(?:but|should|actually|correct(?:ly)?|right|good|great|well)\b", re.I)


@dataclass(frozen=True)
class FalseCalculation:
    """`text` is `start:end` of what was checked. `true_value` is empty for algebra and inequalities."""

    start: int
    end: int
    text: str
    true_value: str


def false_calculations(
    text: str, *, decimal_comma: bool = False, written: Sequence[str] = ()
) -> list[FalseCalculation]:
    """The calculations that `text` asserts and that are false. What cannot be decided is not reported.

    What the student has `written` may be quoted with doubt.
    """
    return [
        FalseCalculation(link.left.start, link.right.end, text[link.left.start : link.right.end], true_value)
        for chain in find_chains(text, decimal_comma=decimal_comma)
        for link, judged in judged_links(text, chain)
        if not judged.holds and (link.sign.text == "≠" or not is_disowned(text, chain, written))
        for true_value in [judged.true_value.replace(".", ",") if decimal_comma else judged.true_value]
    ]


def judged_links(text: str, chain: Chain) -> Iterator[tuple[Link, Judged]]:
    """Each link of the chain that claims something decidable."""
    for link in chain.links:
        left, right = link.left.expression, link.right.expression
        if not left or not right:
            continue
        before, after = sentence_around(text, link.left.start, link.right.end)
        if left.letters or right.letters:
            judged = _judge_algebra(left, link.sign, right, f"{before} {after}")
        elif is_claim(chain, link, left, right) and not _OTHER_ARITHMETIC.search(before + after):
            rounded = bool(_ROUNDING.search(before + after) or _HAS_REST.match(after))
            judged = judge(left, link.sign.text, right, rounded=rounded)
            if judged and not judged.holds and _holds_with_minus(chain, link, right):
                continue
        else:
            continue
        if judged:
            yield link, judged


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence, before and after a span."""
    before = _SENTENCE_END.split(text[max(start - _REACH, 0) : start] + "x")[-1][:-1]
    return before, _SENTENCE_END.split(text[end : end + _REACH])[0]


def _holds_with_minus(chain: Chain, link: Link, right: Expression) -> bool:
    """A dash that opens a line is taken for a bullet, but may be a minus sign."""
    if link.left is not chain.sides[0] or chain.before.text != "-":
        return False
    negated = parse([Token(Sort.OPERATOR, "-", 0, 0), *link.left.tokens])
    judged = negated and judge(negated, link.sign.text, right)
    return bool(judged and judged.holds)


def _judge_algebra(left: Expression, sign: Token, right: Expression, words: str) -> Judged | None:
    """2x + 3 = 11 is an equation to solve. 2(x + 3) = 2x + 3 is a false identity."""
    if sign.text not in ("=", "≡", "is") or left.letters != right.letters or "?" in left.letters:
        return None
    with suppress(Undecided, OverflowError):
        values = differences(left, right)
        if all(close(*pair) for pair in values):
            return Judged(True)
        rewrites, solves = bool(_REWRITES.search(words)), bool(_SOLVES.search(words))
        if not left.operators or (sign.text != "≡" and solves and not rewrites):
            return None
        if sign.text == "≡" or _looks_rewritten(left, right, said=rewrites and not solves):
            return Judged(False)
    return None


def _looks_rewritten(left: Expression, right: Expression, *, said: bool) -> bool:
    """Whether the sides are too alike to be an equation that anyone would set."""
    uses = [part.token.text for part in left.walk() if part.token and part.token.text in left.letters]
    zero = Reading(letters=dict.fromkeys(left.letters, Fraction(0)))
    is_collected = len(uses) > len(left.letters) and not right.operators - {"*", "^"}
    if is_collected and (said or value_of(left, zero) == 0):
        return True  # 3x + 2x = 6x
    if not any(part.operator == "group" for side in (left, right) for part in side.walk()):
        return False
    if said and value_of(left, zero) == value_of(right, zero):
        return True  # 3(x + 2) = 4x + 6
    far = Reading(letters=dict.fromkeys(left.letters, Fraction(10**9)))
    first, second = Fraction(value_of(left, far)), Fraction(value_of(right, far))
    return abs(first - second) * 10**5 < abs(first)


def is_disowned(text: str, chain: Chain, written: Sequence[str]) -> bool:
    """Whether the writer calls it wrong, only asks about it, or doubts it as the student's."""
    start, end = chain.sides[0].start, chain.sides[-1].end
    before, after = sentence_around(text, start, end)
    rest = text[end : end + _REACH]
    if _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(rest):
        return True
    if _ASKS.match(before) and rest[len(after) :].startswith("?"):
        return True
    quotes = list(_QUOTED.finditer(before))
    if not quotes or _ENDS_QUOTATION.search(before, quotes[0].start()):
        return False
    digits = set(re.findall(r"\d+", text[start:end]))
    is_theirs = any(digits <= set(re.findall(r"\d+", each)) for each in written)
    if not is_theirs or re.search(r"\d", before[quotes[-1].end() :]):
        return False
    return bool(_DOUBTED.search(before + " ".join(_SENTENCE_END.split(rest)[:2])))
