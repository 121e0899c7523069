"""The loss on the replies of several examples, in one pass through the model.

Each function gives the loss summed over the replies' tokens, and the number of tokens that the model read.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from progressive.training.batches import Tree
from progressive.training.tokenising import Tokenised

# Their layers see other tokens through the attention mask alone, and take positions as they are given.
_TAKE_TREES = ("llama", "qwen2", "qwen3")


def takes_trees(config: Any) -> bool:
    return config.model_type in _TAKE_TREES and not getattr(config, "sliding_window", None)


def tree_loss(model: Any, examples: Sequence[Tokenised]) -> tuple[Tensor, int]:
    """What the examples share, above all the prompt's worked examples, is read once."""
    tree = Tree.of(examples)
    size = len(tree.tokens)
    hidden = torch.full((size, size), torch.finfo(model.dtype).min, dtype=model.dtype)
    for path in tree.paths:
        slots = torch.tensor(path)
        later, earlier = torch.tril_indices(len(path), len(path))
        hidden[slots[later], slots[earlier]] = 0
    places = [slot for one, path in zip(examples, tree.paths, strict=True) for slot in path[one.start - 1 :]]
    inputs = {
        "input_ids": torch.tensor([tree.tokens]),
        "position_ids": torch.tensor([tree.positions]),
        "attention_mask": hidden[None, None],
    }
    return _loss(model, inputs, places, examples), size


def padded_loss(model: Any, examples: Sequence[Tokenised]) -> tuple[Tensor, int]:
    """A row for each example. Padding on the right needs no mask: no token looks ahead."""
    width = max(len(one.tokens) for one in examples) - 1
    rows = [[*one.tokens[:-1], *[0] * (width + 1 - len(one.tokens))] for one in examples]
    places = [
        row * width + column
        for row, one in enumerate(examples)
        for column in range(one.start - 1, len(one.tokens) - 1)
    ]
    return _loss(model, {"input_ids": torch.tensor(rows)}, places, examples), width * len(rows)


def _loss(model: Any, inputs: dict[str, Tensor], places: list[int], examples: Sequence[Tokenised]) -> Tensor:
    """The output layer is the largest, so it gets only the `places` that predict a reply's token."""

    def only_replies(layer: object, given: tuple[Tensor, ...]) -> Tensor:
        return given[0].flatten(0, 1)[places][None]

    with model.get_output_embeddings().register_forward_pre_hook(only_replies):
        output = model(**{name: value.to(model.device) for name, value in inputs.items()}, use_cache=False)
    targets = torch.tensor([token for one in examples for token in one.tokens[one.start :]])
    return torch.nn.functional.cross_entropy(
        output.logits[0].float(), targets.to(model.device), reduction="sum"
    )
