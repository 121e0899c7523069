"""This process's open back ends. A local model loads once and stays warm until another is chosen."""

import threading

from progressive.backends.base import Backend, Listener, ModelInfo
from progressive.backends.config import ModelConfig, open_backend
from tutor.language_models import actions, selectors
from tutor.language_models.models import Purpose

_lock = threading.Lock()
_open: dict[ModelConfig, Backend] = {}


def prepare(config: ModelConfig, listener: Listener) -> tuple[Backend, ModelInfo]:
    """A back end that is ready to generate, and the model that it turned out to hold."""
    wanted = {config, *map(selectors.config_for, Purpose)}
    with _lock:
        unwanted = [_open.pop(old) for old in list(_open) if old not in wanted and not old.uses_server]
        if config not in _open:
            _open[config] = open_backend(config)
        backend = _open[config]
    for old_backend in unwanted:
        old_backend.close()
    info = backend.prepare(listener)
    actions.record_model(config, info)
    return backend, info


def close_all() -> None:
    with _lock:
        while _open:
            _open.popitem()[1].close()
