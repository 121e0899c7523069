"""Round a weight matrix to 4 bits by GPTQ (Frantar, Ashkboos, Hoefler and Alistarh, 2022).

The weights of one input are rounded at a time, and the error is made up for in the inputs still to come, as
far as sample activations show them to move together.
"""

import operator
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor

from progressive.backends.local import machine

T = TypeVar("T")
_TOP = 15
_DAMPING = 0.3  # High, because the sample has fewer tokens than a matrix has inputs.
_SPAN = 2048  # Errors are made up for within this many inputs; the cost grows with its square.
_OUTPUTS_AT_ONCE = 8192
_CLIPS = (1.0, 0.9)


@dataclass(frozen=True)
class Rounded:
    """weight[k, n] is near (levels[k, n] - zeros[k // block, n]) * scales[k // block, n]."""

    levels: Tensor
    scales: Tensor
    zeros: Tensor

    def weight(self, part: slice = slice(None)) -> Tensor:
        levels = self.levels[:, part]
        blocks = levels.float().view(len(self.scales), -1, levels.shape[1])
        return blocks.sub_(self.zeros[:, None, part]).mul_(self.scales[:, None, part]).view(levels.shape)

    def applied_to(self, activations: Tensor) -> Tensor:
        def product(part: slice) -> Tensor:
            return activations @ self.weight(part)

        parts = _parts(self.levels.shape[1], machine.threads())
        return torch.cat(_on_each_core(partial(product, part) for part in parts), dim=-1)


def round_matrix(weight: Tensor, activations: Tensor, block: int) -> Rounded:
    """`weight` is inputs by outputs, and `activations` tokens by inputs."""
    inputs, outputs = weight.shape
    norms = activations.norm(dim=1, keepdim=True)
    # A few tokens have enormous activations, and would be all that counts.
    activations = activations / norms.clamp(min=max(float(norms.median()), 1e-12))
    levels = torch.empty(inputs, outputs, dtype=torch.uint8)
    scales, zeros = torch.empty(2, inputs // block, outputs)

    def plan(start: int) -> tuple[Tensor, Tensor]:
        sample = activations[:, start : start + _SPAN]
        order = _strongest_first(sample.square().sum(dim=0), block)
        return order, _spread(sample[:, order])

    def round_part(start: int, part: slice) -> None:
        order, spread = plans[start]
        rounded = _round_span(weight[start : start + _SPAN, part].contiguous()[order], spread, block)
        rows = start + order
        levels[rows, part] = rounded.levels
        scales[rows[::block] // block, part] = rounded.scales
        zeros[rows[::block] // block, part] = rounded.zeros

    starts = range(0, inputs, _SPAN)
    plans = dict(zip(starts, _on_each_core(partial(plan, start) for start in starts), strict=True))
    parts = _parts(outputs, cores=-(-machine.threads() // len(starts)))
    _on_each_core(partial(round_part, start, part) for start in starts for part in parts)
    return Rounded(levels, scales, zeros)


def _parts(outputs: int, cores: int) -> list[slice]:
    width = -(-outputs // (cores * -(-outputs // (cores * _OUTPUTS_AT_ONCE))))
    return [slice(first, first + width) for first in range(0, outputs, width)]


def _on_each_core(tasks: Iterable[Callable[[], T]]) -> list[T]:
    """Whole tasks for each core. torch's own threads meet after every small step, and crawl if one waits."""
    with ThreadPoolExecutor(machine.threads(), initializer=torch.set_num_threads, initargs=(1,)) as cores:
        return list(cores.map(torch.inference_mode()(operator.call), tasks))


def _strongest_first(energy: Tensor, block: int) -> Tensor:
    """An order of the inputs that keeps each block together."""
    by_block = energy.view(-1, block)
    blocks = by_block.sum(dim=1).argsort(descending=True)
    return (blocks[:, None] * block + by_block[blocks].argsort(dim=1, descending=True)).flatten()


def _spread(sample: Tensor) -> Tensor:
    """The upper Cholesky factor of the inverse Hessian: row k shares out the error of input k."""
    backwards = sample.flip(1)
    hessian = backwards.T @ backwards
    hessian /= hessian.diagonal().mean() + 1e-20
    hessian.diagonal().add_(_DAMPING)
    lower = torch.linalg.cholesky(hessian)
    inverse: Tensor = torch.linalg.solve_triangular(lower, torch.eye(len(lower)), upper=False)
    return inverse.flip(0, 1).contiguous()


def _round_span(weight: Tensor, spread: Tensor, block: int) -> Rounded:
    sensitivity = spread.diagonal() ** -2
    carry = (spread / spread.diagonal()[:, None]).T
    errors, levels = torch.empty_like(weight), torch.empty(weight.shape, dtype=torch.uint8)
    scales, zeros = torch.empty(2, len(weight) // block, weight.shape[1])
    for index, start in enumerate(range(0, len(weight), block)):
        here = slice(start, start + block)
        values = weight[here].addmm_(carry[here, :start], errors[:start], alpha=-1)
        scale, zero = scales[index], zeros[index] = _grid(values, sensitivity[here])
        values.div_(scale).add_(zero)  # In steps of the grid, until the block is done.
        missed, inside = errors[here], carry[here, here].contiguous()
        for row, value in enumerate(values):
            if row:
                value.addmv_(missed[:row].T, inside[row, :row], alpha=-1)
            missed[row] = value
            missed[row].sub_(value.round_().clamp_(0, _TOP))
        levels[here] = values
        missed.mul_(scale)
    return Rounded(levels, scales, zeros)


def _grid(values: Tensor, sensitivity: Tensor) -> tuple[Tensor, Tensor]:
    """For each output, the scale and zero that lose least. Clipping the extremes often pays."""
    low, high = values.amin(dim=0).clamp_(max=0), values.amax(dim=0).clamp_(min=0)
    scales = torch.stack([(high - low) * clip / _TOP for clip in _CLIPS]).clamp_(min=1e-12)
    zeros = (_TOP / 2 - (high + low) / 2 / scales).round_().clamp_(0, _TOP)
    losses = []
    for scale, zero in zip(scales, zeros, strict=True):
        steps = torch.addcdiv(zero, values, scale)
        losses.append(sensitivity @ steps.sub_(steps.round().clamp_(0, _TOP)).square_() * scale**2)
    best = torch.stack(losses).argmin(dim=0, keepdim=True)
    return scales.gather(0, best)[0], zeros.gather(0, best)[0]
