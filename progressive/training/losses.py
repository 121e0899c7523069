"""The loss on the replies of several examples, in one pass through the model.

Each function gives the loss summed over the replies' tokens, and the number of tokens that the model read.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from progressive.training import attention
from progressive.training.batches import Tree
from progressive.training.tokenising import Tokenised


def tree_loss(model: Any, examples: Sequence[Tokenised]) -> tuple[Tensor, int]:
    """What the examples share, above all the prompt's worked examples, is read once.

    The model must have been loaded with `attention.NAME`.
    """
    tree = Tree.of(examples)
    places = [slot for one, path in zip(examples, tree.paths, strict=True) for slot in path[one.start - 1 :]]
    inputs = {
        "input_ids": torch.tensor([tree.tokens]),
        "position_ids": torch.tensor([tree.positions]),
        "tree_branches": attention.branches(tree),
    }
    return _loss(model, inputs, places, examples), len(tree.tokens)


def padded_loss(model: Any, examples: Sequence[Tokenised]) -> tuple[Tensor, int]:
    """A row for each example. Padding on the right needs no mask: no token looks ahead."""
    width = max(len(one.tokens) for one in examples) - 1
    rows = [[*one.tokens[:-1], *[0] * (width + 1 - len(one.tokens))] for one in examples]
    places = [
        row * width + column
        for row, one in enumerate(examples)
        for column in range(one.start - 1, len(one.tokens) - 1)
    ]
    inputs = {"input_ids": torch.tensor(rows, device=model.device)}
    return _loss(model, inputs, places, examples), width * len(rows)


def _loss(
    model: Any, inputs: Mapping[str, object], places: list[int], examples: Sequence[Tokenised]
) -> Tensor:
    """The output layer is the largest, so it gets only the `places` that predict a reply's token."""

    def only_replies(layer: object, given: tuple[Tensor, ...]) -> Tensor:
        return given[0].flatten(0, 1)[places][None]

    with model.get_output_embeddings().register_forward_pre_hook(only_replies):
        output = model(**inputs, use_cache=False)
    targets = torch.tensor([token for one in examples for token in one.tokens[one.start :]])
    return torch.nn.functional.cross_entropy(
        output.logits[0].float(), targets.to(model.device), reduction="sum"
    )
