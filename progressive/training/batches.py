"""Which examples go through the model together, and how they are laid out."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from progressive.training.recipe import Recipe
from progressive.training.tokenising import Tokenised

_BATCHES_SORTED_TOGETHER = 16
# In tokens. The backward pass needs memory for each.
LARGEST_TREE = 2048


def schedule(examples: Sequence[Tokenised], recipe: Recipe, *, by_length: bool) -> list[list[Tokenised]]:
    """The batch of each step. It is the same each time, so a checkpoint needs only the step's number."""
    draws, steps = random.Random(recipe.seed), []
    for _ in range(recipe.epochs):
        order = draws.sample(examples, len(examples))
        if by_length:
            groups = _pieces(order, _BATCHES_SORTED_TOGETHER * recipe.batch)
            order = [one for group in groups for one in sorted(group, key=lambda one: len(one.tokens))]
        batches = _pieces(order, recipe.batch)
        steps += draws.sample(batches, len(batches))
    return steps


def passes(batch: Sequence[Tokenised], at_once: int, *, as_trees: bool) -> Iterator[list[Tokenised]]:
    """The batch in parts that each fit one pass through the model."""
    part: list[Tokenised] = []
    for example in sorted(batch) if as_trees else batch:
        too_large = as_trees and len(Tree.of([*part, example]).tokens) > LARGEST_TREE
        if part and (len(part) == at_once or too_large):
            yield part
            part = []
        part.append(example)
    yield part


@dataclass
class Tree:
    """Examples in one row, where those that begin alike share their beginning.

    `paths` has the slots of each example's tokens, apart from its last, which predicts nothing.
    """

    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)

    @classmethod
    def of(cls, examples: Sequence[Tokenised]) -> Self:
        tree = cls()
        slots: dict[tuple[int, int], int] = {}
        for example in examples:
            path: list[int] = []
            for position, token in enumerate(example.tokens[:-1]):
                path.append(slots.setdefault((path[-1] if path else -1, token), len(slots)))
                if path[-1] == len(tree.tokens):
                    tree.tokens.append(token)
                    tree.positions.append(position)
            tree.paths.append(path)
        return tree


def _pieces(examples: list[Tokenised], size: int) -> list[list[Tokenised]]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]
