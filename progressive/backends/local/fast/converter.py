"""The process that converts one model.

onnxruntime-genai's builder knows the architectures, and lays out the graph. We take the graph before it is
saved and round the weights ourselves, a matrix at a time: the builder would hold them all in float32, and
its plain rounding loses more.
"""

import os
import tempfile
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from progressive.backends.base import Message
from progressive.backends.local import adapters, protocol
from progressive.backends.local.fast import architectures
from progressive.backends.local.protocol import Failed


class _Built(Exception):
    """Carries the builder out of `create_model`, which has no way to return it."""


def main() -> None:
    incoming, outgoing = protocol.take_pipes()
    model_folder, target, source, adapter = next(protocol.receive(incoming))
    protocol.exit_with_parent(incoming)
    try:
        convert(model_folder, target, source, lambda share: protocol.send(outgoing, share), adapter)
    except OSError as error:
        protocol.send(outgoing, Failed(f"its fast copy could not be saved ({error.strerror or error})"))
    except NotImplementedError:
        protocol.send(outgoing, Failed("the fast engine does not know this kind of model"))
    except Exception as error:
        words = " ".join(str(error).split())[:150] or type(error).__name__
        protocol.send(outgoing, Failed(f"the fast engine could not convert it ({words})"))
    os._exit(0)


def convert(
    model_folder: Path,
    target: Path,
    source: str,
    report: Callable[[float], None],
    adapter: Path | None = None,
) -> None:
    import onnx_ir as ir
    import torch

    from progressive.backends.local.chat import ChatFormat
    from progressive.backends.local.fast import graph
    from progressive.backends.local.fast.manifest import GRAPH_FILE, WEIGHTS_FILE, Manifest, file_sizes

    torch.set_num_threads(1)
    built = _build(model_folder, adapter)
    heads, head_size, context = built.num_kv_heads, built.head_size, built.context_length
    windowed = graph.check_supported(built.model, heads)
    chat = ChatFormat(model_folder)
    # Past its first length, a model with two sets of rotary angles switches sets, which spoils a cache.
    context = min(context, built.original_context_length if "multi_cache" in built.rope_attrs else context)
    tokens = chat.encode(chat.render(_calibration()))[:context]
    target.mkdir(parents=True)
    with torch.inference_mode(), (target / WEIGHTS_FILE).open("wb") as weights:
        cache_type = graph.round_weights(built.model, tokens, (heads, head_size), weights, report)
    graph.add_controls(built.model)
    ir.save(built.model, target / GRAPH_FILE)
    Manifest(source, file_sizes(target), context, heads, head_size, windowed, cache_type).write(target)


def _build(model_folder: Path, adapter: Path | None) -> Any:
    builder = import_module("onnxruntime_genai.models.builder")

    load_weights, unmerged = builder.Model.load_weights, adapter

    def load_merged(self: object, path: str) -> Any:
        """The builder's own way with an adapter keeps it as further matrices, which slow each pass."""
        nonlocal unmerged
        unmerged = None
        model = load_weights(self, path)
        return adapters.merged(model, adapter) if adapter else model

    def hand_over(self: object, folder: str) -> None:
        # A few architectures load their weights in a way of their own.
        raise NotImplementedError if unmerged else _Built(self)

    builder.Model.load_weights, builder.Model.save_model = load_merged, hand_over
    architectures.mend(builder)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = (None, str(model_folder), scratch, "fp32", "cpu", scratch)
        options = ["hf_token=false", "hf_remote=false", "shared_embeddings=false", "windowed_kv_cache=false"]
        try:
            builder.create_model(*arguments, **builder.parse_extra_options(*arguments, options))
        except _Built as built:
            return built.args[0]
    raise NotImplementedError


def _calibration() -> list[Message]:
    """A conversation like those the model will have, whose activations show which errors matter."""
    system, *turns = (
        files(__package__).joinpath("calibration.txt").read_text(encoding="utf-8").split("\n---\n")
    )
    rest = [Message("assistant" if index % 2 else "user", turn.strip()) for index, turn in enumerate(turns)]
    return [Message("system", system), *rest]


if __name__ == "__main__":
    main()
