"""Choose the engine for a model on this computer, and load it."""

from dataclasses import dataclass, replace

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

    def check_size(name: str, parameters: float) -> None:
        if not (gpu and gpu.holds(parameters)):
            machine.require_memory(name, parameters, 0.6 * parameters + 0.6 * GB)

    if order.adapter:
        adapters.require_whole(order.adapter)
    files = replace(find_model(order.name, gpu, report, check_size), adapter=order.adapter)
    check_size(files.name, files.parameters)
    chat = ChatFormat(files.folder)
    notices = [files.notice]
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
    return Model(ModelInfo(files.name, engine.name, " ".join(filter(None, notices)), adapter), chat, engine)


def _load_torch(files: ModelFiles, device: str, report: Report) -> Engine:
    if device == "cpu":
        machine.require_memory(files.name, files.parameters, 2 * files.parameters + GB)
    report(Progress(f"Loading {files.name}."))
    from progressive.backends.local.torch_engine import TorchEngine

    roomy = machine.free_memory() > 6 * files.parameters + GB
    return TorchEngine(files.folder, device, roomy=roomy, adapter=files.adapter)
