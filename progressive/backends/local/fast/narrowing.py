"""Keep a large key-value cache in 8 bits.

In a model whose heads do not share keys, reading the cache takes a fifth of each pass, and holding it takes
more memory than the weights. Other models keep float32: they gain little, and some lose accuracy.
"""

from typing import Any

import numpy as np
import onnx_ir as ir

from progressive.backends.local.writing import Floats

_LARGE = 200_000  # Bytes for each token.
_HEADROOM = 1.15
_ANGLES_INPUT, _SCALE_INPUTS = 7, (12, 13)  # Of GroupQueryAttention.


def pays(attention: list[Any], heads: int, head_size: int) -> bool:
    def rotates_halves(node: Any) -> bool:
        angles = node.inputs[_ANGLES_INPUT]
        whole = angles is not None and angles.const_value is not None and angles.shape[1] * 2 == head_size
        return whole and not node.attributes.get_int("rotary_interleaved")

    return len(attention) * 2 * heads * head_size * 4 > _LARGE and all(map(rotates_halves, attention))


def narrow(node: Any, keys: Floats, values: Floats) -> None:
    """Give each channel a scale that covers the sample, which is 1 by heads by tokens by channels."""
    # A key's two halves turn into each other with its position, so either can reach their joint length.
    lengths = np.hypot(*np.split(keys, 2, axis=-1))
    node.resize_inputs(max(len(node.inputs), _SCALE_INPUTS[1] + 1))
    samples = {"k": np.concatenate([lengths, lengths], axis=-1), "v": np.abs(values)}
    for index, (kind, sample) in enumerate(samples.items()):
        scales = np.maximum(sample.max(axis=2, keepdims=True) * _HEADROOM / 127, 1e-8).astype(np.float32)
        name = f"{node.name}.{kind}_scale"
        value = ir.val(name, ir.DataType.FLOAT, scales.shape, const_value=ir.tensor(scales, name=name))
        node.graph.register_initializer(value)
        node.replace_input_with(_SCALE_INPUTS[index], value)
        node.attributes[f"{kind}_quant_type"] = ir.AttrString(f"{kind}_quant_type", "PER_CHANNEL")
        node.inputs[3 + index].dtype = node.outputs[1 + index].dtype = ir.DataType.INT8
    node.attributes["kv_cache_bit_width"] = ir.AttrInt64("kv_cache_bit_width", 8)
