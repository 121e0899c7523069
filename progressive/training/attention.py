"""Attention over a `Tree`, in which a token sees only the earlier tokens of its own example.

One mask over the whole row would give the same values, but most of the work would go on hidden pairs.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from progressive.training.batches import Tree

NAME = "progtutor_tree"
# Their layers see other tokens through attention alone, and take positions as they are given.
_TAKE_TREES = ("llama", "qwen2", "qwen3")


@dataclass(frozen=True)
class Branch:
    """The slots of one example. The last `new` are its own, and earlier examples have the rest."""

    path: Tensor
    new: int


def takes_trees(config: Any) -> bool:
    return config.model_type in _TAKE_TREES and not getattr(config, "sliding_window", None)


def branches(tree: Tree) -> list[Branch]:
    """Their new slots, in order, make up the row."""
    found, taken = [], 0
    for path in tree.paths:
        if path[-1] >= taken:
            found.append(Branch(torch.tensor(path), path[-1] + 1 - taken))
            taken = path[-1] + 1
    return found


def _attend(
    layer: object,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: None,
    *,
    tree_branches: list[Branch],
    scaling: float,
    **unused: object,
) -> tuple[Tensor, None]:
    """Each tensor is 1 by heads by slots by a head's size."""
    parts, queries = [], query.split_with_sizes([branch.new for branch in tree_branches], dim=2)
    for branch, asking in zip(tree_branches, queries, strict=True):
        length = len(branch.path)
        shared = length - branch.new
        parts.append(
            scaled_dot_product_attention(
                asking,
                key.index_select(2, branch.path),
                value.index_select(2, branch.path),
                attn_mask=torch.ones(branch.new, length, dtype=torch.bool).tril(shared) if shared else None,
                is_causal=not shared,
                scale=scaling,
                enable_gqa=True,
            )
        )
    return torch.cat(parts, dim=2).transpose(1, 2).contiguous(), None


AttentionInterface.register(NAME, _attend)
