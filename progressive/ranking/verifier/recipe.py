"""How a verifier is trained, and which programs each epoch takes."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from progressive.ranking.candidates import same_text
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.folder import BadVerifier


@dataclass(frozen=True)
class Recipe:
    """`layers` keeps only the encoder's first ones. `programs` is the most of one question in an epoch."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: int = 2
    epochs: int = 2
    programs: int = 3
    questions_a_step: int = 6
    learning_rate: float = 3e-4
    max_tokens: int = 192
    seed: int = 0


def by_question(examples: Iterable[Example]) -> list[list[Example]]:
    """Without duplicates. Where a program is labelled twice, the later label holds."""
    groups: defaultdict[str, dict[str, Example]] = defaultdict(dict)
    for example in examples:
        groups[example.question][same_text(example.program)] = example
    return [list(group.values()) for group in groups.values()]


def check_labels(examples: Iterable[Example]) -> None:
    if {example.correct for group in by_question(examples) for example in group} != {True, False}:
        raise BadVerifier("A verifier needs both right and wrong programs to learn from. Add some of each.")


def subsample(group: Sequence[Example], most: int, chance: random.Random) -> list[Example]:
    """One is enough where all have the same label: they show no contrast."""
    mixed = len({example.correct for example in group}) > 1
    return chance.sample(group, min(len(group), most if mixed else 1))
