"""Turn the builder's float32 graph into the one that `Network` runs."""

from collections import Counter
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
import onnx_ir as ir
import onnxruntime
import torch

from progressive.backends.local.fast import narrowing
from progressive.backends.local.fast.manifest import WEIGHTS_FILE
from progressive.backends.local.fast.rounding import Rounded, round_matrix

# Long blocks multiply faster. Narrow models and the output layer lose too much by them.
_LONG_BLOCK, _SHORT_BLOCK, _WIDE = 128, 32, 1024
_PAGE = 65536  # A mapped file's parts must start on a page, and these are the largest.
_POSITIONS_INPUT, _BIAS_INPUT = 9, 10  # Of GroupQueryAttention.


def check_supported(model: ir.Model, heads: int) -> bool:
    """Only a plain key-value cache can be wound back. Returns whether any layer has a sliding window."""
    attention = _attention(model)
    names = {str(value.name) for value in model.graph.inputs} - {"position_ids"}
    caches = {
        f"past_key_values.{layer}.{kind}" for layer in range(len(attention)) for kind in ("key", "value")
    }
    uniform = all(node.attributes.get_int("kv_num_heads") == heads for node in attention)
    if names != {"input_ids", "attention_mask", *caches} or not uniform or _head(model) is None:
        raise NotImplementedError
    return any(node.attributes.get_int("local_window_size", -1) > 0 for node in attention)


def round_weights(
    model: ir.Model,
    tokens: list[int],
    cache_shape: tuple[int, int],
    weights: BinaryIO,
    report: Callable[[float], None],
) -> str:
    """Run the graph on `tokens` a node at a time, rounding each matrix when its inputs are known.

    What is finished goes straight to the file `weights`, so memory holds one matrix at a time.
    Returns the type of the numbers in the key-value cache.
    """
    heads, head_size = cache_shape
    graph = model.graph
    graph.sort()
    known: dict[str | None, Any] = {
        value.name: np.zeros((1, heads, 0, head_size), np.float32) for value in graph.inputs
    }
    known["input_ids"] = np.array([tokens], np.int64)
    known["attention_mask"] = np.ones_like(known["input_ids"])
    known["position_ids"] = np.arange(len(tokens), dtype=np.int64)[None]
    narrow = narrowing.pays(_attention(model), heads, head_size)
    head = _head(model)
    nodes = list(graph)
    nodes = nodes[: nodes.index(head) + 1]
    uses = Counter(value.name for node in nodes for value in node.inputs if value)
    total, done = sum(_matrix_size(node) for node in nodes), 0
    for node in nodes:
        names = [value.name for value in node.inputs if value]
        if size := _matrix_size(node):
            known[node.outputs[0].name] = _round_node(node, known[names[0]], weights, is_head=node is head)
            report((done := done + size) / total)
        elif node.op_type == "Gather" and names[1] == "input_ids":
            known[node.outputs[0].name] = _halve_embeddings(node, weights)[tokens].astype(np.float32)[None]
        else:
            known |= _run_alone(model, node, known)
            if narrow and node.op_type == "GroupQueryAttention":
                narrowing.narrow(node, *(known[value.name] for value in node.outputs[1:3]))
        uses.subtract(names)
        known = {name: array for name, array in known.items() if uses[name]}
    for name, value in list(graph.initializers.items()):
        if not value.uses():
            del graph.initializers[name]
        elif isinstance(value.const_value, ir.LazyTensor) and value.const_value.nbytes > _PAGE:
            value.const_value = _stored(name, value.const_value.numpy(), weights)
    return "int8" if narrow else "float32"


def add_controls(model: ir.Model) -> None:
    """Add three inputs.

    `position_ids` and `attention_bias` let several replies share one cache, each blind to the others.
    `first_logit` spares the output layer the tokens whose logits nobody reads.
    """
    graph = model.graph
    positions = next((value for value in graph.inputs if value.name == "position_ids"), None)
    if positions is None:
        graph.inputs.append(positions := ir.val("position_ids", ir.DataType.INT64, [1, "sequence_length"]))
    bias = ir.val("attention_bias", ir.DataType.FLOAT, [1, 1, "sequence_length", "total_sequence_length"])
    first = ir.val("first_logit", ir.DataType.INT64, [1])
    graph.inputs.extend([bias, first])
    for node in _attention(model):
        node.replace_input_with(_BIAS_INPUT, bias)
        if node.attributes.get_int("do_rotary"):
            node.replace_input_with(_POSITIONS_INPUT, positions)
    head = _head(model)
    end = _constant(graph, ir.tensor(np.array([np.iinfo(np.int64).max]), name="logits.end"))
    axis = _constant(graph, ir.tensor(np.array([1], np.int64), name="logits.axis"))
    wanted = ir.node("Slice", [head.inputs[0], first, end, axis], name="/lm_head/Slice")
    graph.insert_before(head, wanted)
    head.replace_input_with(0, wanted.outputs[0])
    for node in list(graph)[list(graph).index(head) :]:
        node.outputs[0].shape = None  # No longer as long as the input.


def _attention(model: ir.Model) -> list[ir.Node]:
    return [node for node in model.graph if node.op_type == "GroupQueryAttention"]


def _head(model: ir.Model) -> Any:
    return next((node for node in model.graph if node.name == "/lm_head/MatMul"), None)


def _matrix_size(node: Any) -> int:
    if node.op_type != "MatMul" or node.inputs[1].const_value is None:
        return 0
    shape = node.inputs[1].const_value.shape
    return int(shape[0] * shape[1]) if len(shape) == 2 and shape[0] % _SHORT_BLOCK == 0 else 0


def _round_node(node: Any, activations: Any, weights: BinaryIO, *, is_head: bool) -> Any:
    """Make a MatMul a MatMulNBits, and return what it now outputs."""
    name, weight = node.inputs[1].name, torch.from_numpy(_take(node.inputs[1]))
    inputs, outputs = weight.shape
    long = inputs % _LONG_BLOCK == 0 and min(inputs, outputs) >= _WIDE and not is_head
    block = _LONG_BLOCK if long else _SHORT_BLOCK
    sample = torch.from_numpy(activations)
    rounded = round_matrix(weight, sample.reshape(-1, inputs), block)
    del weight
    node.op_type, node.domain = "MatMulNBits", "com.microsoft"
    # Level 4 rounds the activations to 8 bits, so that the products are of integers.
    for key, value in {
        "K": inputs,
        "N": outputs,
        "bits": 4,
        "block_size": block,
        "accuracy_level": 4,
    }.items():
        node.attributes[key] = ir.AttrInt64(key, value)
    node.resize_inputs(4)
    for index, (kind, array) in enumerate(_packed(rounded, block).items(), start=1):
        node.replace_input_with(index, _constant(node.graph, _stored(f"{name}.{kind}", array, weights)))
    return None if is_head else rounded.applied_to(sample).numpy()


def _packed(rounded: Rounded, block: int) -> dict[str, Any]:
    """MatMulNBits wants a row for each output, and two numbers to a byte, the first in the low half."""

    def pairs(numbers: torch.Tensor) -> torch.Tensor:
        numbers = torch.nn.functional.pad(numbers.to(torch.uint8), (0, 0, 0, len(numbers) % 2))
        return (numbers[0::2] | numbers[1::2] << 4).T.contiguous()

    return {
        "levels": pairs(rounded.levels).view(rounded.levels.shape[1], -1, block // 2).numpy(),
        "scales": rounded.scales.T.contiguous().numpy(),
        "zeros": pairs(rounded.zeros).numpy(),
    }


def _halve_embeddings(node: Any, weights: BinaryIO) -> Any:
    """Keep the table in 16 bits. It stays on disk, and only the rows in use are read."""
    table = _take(node.inputs[0]).astype(np.float16)
    half = _constant(node.graph, _stored(f"{node.inputs[0].name}.half", table, weights))
    gather = ir.node("Gather", [half, node.inputs[1]], name=f"{node.name}/half")
    node.graph.insert_before(node, gather)
    node.op_type = "Cast"
    node.attributes.clear()
    node.attributes["to"] = ir.AttrInt64("to", ir.DataType.FLOAT)
    node.resize_inputs(1)
    node.replace_input_with(0, gather.outputs[0])
    return table


def _take(value: Any) -> Any:
    """The value's numbers in float32. The graph lets go of them, to keep the peak of memory low."""
    array = value.const_value.numpy()
    if len(value.uses()) == 1:
        value.const_value = None
    return array


def _stored(name: str, array: Any, weights: BinaryIO) -> ir.ExternalTensor:
    weights.write(bytes(-weights.tell() % _PAGE))
    offset = weights.tell()
    weights.write(np.ascontiguousarray(array).data)
    dtype, shape = ir.DataType.from_numpy(array.dtype), ir.Shape(array.shape)
    return ir.ExternalTensor(WEIGHTS_FILE, offset, array.nbytes, dtype, shape=shape, name=name)


def _constant(graph: ir.Graph, tensor: Any) -> ir.Value:
    value = ir.val(tensor.name, tensor.dtype, tensor.shape, const_value=tensor)
    graph.register_initializer(value)
    return value


def _run_alone(model: ir.Model, node: Any, known: dict[str | None, Any]) -> dict[str | None, Any]:
    feed = {
        value.name: known[value.name] if value.const_value is None else value.const_value.numpy()
        for value in node.inputs
        if value and value.name
    }
    inputs = {name: ir.val(name, ir.DataType.from_numpy(array.dtype)) for name, array in feed.items()}
    copy = ir.Node(
        node.domain,
        node.op_type,
        [inputs.get(value.name) if value else None for value in node.inputs],
        node.attributes.values(),
        outputs=[ir.Value(name=value.name) for value in node.outputs],
    )
    outputs = [value for value in copy.outputs if value.name]
    alone = ir.Graph(
        list(inputs.values()), outputs, nodes=[copy], opset_imports=model.opset_imports, name="one"
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    data = ir.to_proto(ir.Model(alone, ir_version=model.ir_version)).SerializeToString()
    results = onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"]).run(None, feed)
    return {value.name: result for value, result in zip(outputs, results, strict=True)}
