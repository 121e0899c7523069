"""Find the stretches of maths in a text, each as its sides and the signs between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from progressive.calculations.expressions import Expression, parse
from progressive.calculations.phrases import at, interpret
from progressive.calculations.tokens import Sort, Token, tokenise

_PROSE = (Sort.WORD, Sort.BREAK)


@dataclass(frozen=True)
class Side:
    """`expression` is None where the tokens make no sense, as in the "+ 5" of "the cost + 5"."""

    tokens: tuple[Token, ...]
    expression: Expression | None

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


@dataclass(frozen=True)
class Link:
    left: Side
    sign: Token
    right: Side


@dataclass(frozen=True)
class Chain:
    """Such as 3 × 4 + 1 = 12 + 1 = 13, or one number. `before` and `after` are the prose next to it."""

    sides: tuple[Side, ...]
    signs: tuple[Token, ...]
    before: Token
    after: Token

    @property
    def links(self) -> list[Link]:
        pairs = zip(pairwise(self.sides), self.signs, strict=True)
        return [Link(left, sign, right) for (left, right), sign in pairs]


@lru_cache(maxsize=64)  # each check reads the same question, steps and reply
def find_chains(text: str, *, decimal_comma: bool = False) -> Sequence[Chain]:
    tokens = interpret(tokenise(text, decimal_comma=decimal_comma))
    chains, first = [], 0
    for index in range(len(tokens) + 1):
        is_prose = at(tokens, index).sort in _PROSE
        if is_prose or (index > first and _starts_afresh(tokens, index)):
            if chain := _chain(tokens[first:index], at(tokens, first - 1), at(tokens, index)):
                chains.append(chain)
            first = index + is_prose
    return tuple(chains)


def _starts_afresh(tokens: list[Token], index: int) -> bool:
    """Two things side by side are a product in 2x and 3(4 + 5), but not in "12 (3 × 4)" or "step 2 5 + 1"."""
    before, token = tokens[index - 1], tokens[index]
    if before.sort not in (Sort.NUMBER, Sort.LETTER, Sort.CLOSE, Sort.SUFFIX) or token.text == "{":
        return False
    if token.sort is Sort.NUMBER:
        return before.end < token.start or before.sort is not Sort.CLOSE
    if token.sort is Sort.FUNCTION:
        return token.spelt
    if token.sort is not Sort.OPEN or before.end == token.start:
        return False
    if before.measures:
        return True
    depth = 0
    for ahead in range(index, min(index + 60, len(tokens))):
        depth += (tokens[ahead].sort is Sort.OPEN) - (tokens[ahead].sort is Sort.CLOSE)
        if not depth:
            is_algebra = any(t.sort is Sort.LETTER for t in tokens[index:ahead]) and before.sort is Sort.CLOSE
            return not is_algebra and at(tokens, ahead + 1).sort not in (Sort.OPERATOR, Sort.RELATION)
    return True


def _chain(tokens: list[Token], before: Token, after: Token) -> Chain | None:
    while tokens and tokens[0].sort is Sort.RELATION:
        before, tokens = tokens[0], tokens[1:]
    while tokens and tokens[-1].sort is Sort.RELATION:
        after, tokens = tokens[-1], tokens[:-1]
    if len(tokens) > 2 and tokens[0].text == tokens[-1].text == "*":  # Markdown's emphasis
        tokens = tokens[1:-1]
    groups: list[list[Token]] = [[]]
    signs = []
    for token in tokens:
        if token.sort is not Sort.RELATION:
            groups[-1].append(token)
        elif groups[-1]:
            groups.append([])
            signs.append(token)
    sides = tuple(Side(tuple(group), parse(group)) for group in groups)
    return Chain(sides, tuple(signs), before, after) if tokens else None
