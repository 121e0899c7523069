"""Choose the engine for a model on this computer, and load it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from progressive.backends.base import ModelInfo, Progress
from progressive.backends.local import adapters, machine
from progressive.backends.local.chat import ChatFormat
from progressive.backends.local.fast.store import CannotConvert, open_converted
from progressive.backends.local.hub import ModelFiles, Report, find_model
from progressive.backends.local.machine import GB
from progressive.backends.local.protocol import Load
from progressive.backends.local.writing import Engine


@dataclass(frozen=True)
class Model:
    info: ModelInfo
    chat: ChatFormat
    engine: Engine


def load(order: Load, report: Report) -> Model:
    gpu = machine.find_gpu(order.device)

    def check_size(need: Callable[[float], float], name: str, parameters: float) -> None:
        if not (gpu and gpu.holds(parameters)):
            machine.require_memory(name, parameters, need(parameters))

    if order.adapter:
        adapters.require_whole(order.adapter)
    # A model that is not here yet has to be prepared too, and a long download should not end in a refusal.
    files = find_model(order.name, report, partial(check_size, machine.memory_to_prepare))
    files = replace(files, adapter=order.adapter)
    check_size(machine.memory_to_run, files.name, files.parameters)
    chat = ChatFormat(files.folder)
    notices = []
    engine: Engine | None = None
    if gpu and (order.device or gpu.holds(files.parameters)):
        try:
            engine = _load_torch(files, gpu.device, report)
        except RuntimeError:
            if order.device:
                raise
            notices.append("The graphics card could not load this model, so the CPU runs it.")
    elif gpu:
        notices.append("The graphics card has too little memory for this model, so the CPU runs it.")
    if engine is None and order.fast:
        try:
            engine = open_converted(files, order.cache_dir, report)
        except CannotConvert as reason:
            notices.append(
                f"This model runs on transformers, which is several times slower, because {reason}."
            )
    engine = engine or _load_torch(files, "cpu", report)
    adapter = order.adapter.name if order.adapter else ""
    return Model(ModelInfo(files.name, engine.name, " ".join(notices), adapter), chat, engine)


def _load_torch(files: ModelFiles, device: str, report: Report) -> Engine:
    if device == "cpu":
        machine.require_memory(files.name, files.parameters, 2 * files.parameters + GB)
    report(Progress(f"Loading {files.name}."))
    from progressive.backends.local.torch_engine import TorchEngine

    roomy = machine.free_memory() > 6 * files.parameters + GB
    return TorchEngine(files.folder, device, roomy=roomy, adapter=files.adapter)
